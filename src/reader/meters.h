#pragma once

#include <map>
#include <vector>

#include "reader/rhythm_search.h"

namespace primavista {

struct MeteredBar {
  Timing timing;
  std::optional<Meter> meter;  // Where it changes.
  Fraction length;             // A bar that is short without cause is padded.
  bool doubtful = false;
};

// Times every bar under its meter. A meter that is not printed, or that the bars contradict, is inferred from them.
// A meter that is `given` for a bar holds until another is printed.
std::vector<MeteredBar> time_bars(const std::vector<SpottedBar>& bars, int threads,
                                  const std::map<int, Meter>& given = {});

}  // namespace primavista
