#pragma once

#include <vector>

#include "layout/staves.h"

namespace primavista {

// Staves that are played together.
struct System {
  std::vector<StaffCurve> staves;  // Top first.
  std::vector<bool> joined;        // Whether each staff's barlines run on to the next staff.
};

struct Layout {
  std::vector<System> systems;
  std::vector<StaffCurve> asides;  // Short or small staves beside the music: ossias and footnotes.
};

Layout group_staves(const InkPage& page, const std::vector<StaffCurve>& staves);

}  // namespace primavista
