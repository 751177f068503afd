#pragma once

#include <optional>
#include <string_view>

#include "primavista/metrics.h"

namespace primavista {

// TEDn (Hajič et al., ISMIR 2016) between two MusicXML documents; an empty text is an empty score.
// Nothing if either has more than kMostTreeNodes nodes.
std::optional<ErrorCount> tedn(std::string_view truth, std::string_view prediction);

}  // namespace primavista
