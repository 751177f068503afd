// The first half of reading words, which needs the image: all the text on a sheet.
#pragma once

#include "layout/systems.h"
#include "primavista/score.h"
#include "words/line_network.h"
#include "words/phrase.h"

namespace primavista {

struct SheetWords {
  std::vector<StaffCurve> staves;
  std::vector<int> systems;         // For each staff.
  std::vector<std::string> labels;  // For each staff: the name before it. A keyboard's two staves share one.
  std::vector<Phrase> phrases;      // All other text.
};

// `symbols` are known to be music. The result does not depend on the number of threads.
SheetWords read_words(const LineNetwork& network, const InkPage& page, std::span<const System> systems,
                      std::span<const Region> symbols, int threads);

}  // namespace primavista
