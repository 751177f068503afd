#pragma once

#include <vector>

#include "reader/reading.h"

namespace primavista {

struct PageReading {
  std::vector<Reading> systems;  // Those that hold notes or rests.
  int asides = 0;                // Staves that were left out, as in Layout.
};

// Layout, spotting and interpreting, whichever way up the page is. The result does not depend on the number of threads.
PageReading read_page(const Networks& networks, const Image& image, int threads);

}  // namespace primavista
