#pragma once

#include "words/crops.h"
#include "words/line_network.h"
#include "words/phrase.h"

namespace primavista {

// The phrases in each crop.
std::vector<std::vector<Phrase>> recognise(const LineNetwork& network, const InkPage& page,
                                           std::span<const StaffCurve> staves, std::span<const Crop> crops,
                                           int threads);

}  // namespace primavista
