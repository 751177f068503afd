#pragma once

#include <vector>

#include "layout/staves.h"

namespace primavista {

// Staves that are played together.
struct System {
  std::vector<StaffCurve> staves;  // Top first.
  // Whether each staff is of one group with the next, by barlines or a brace. A group of two is a keyboard.
  std::vector<bool> joined;

  bool operator==(const System&) const = default;
};

struct Layout {
  std::vector<System> systems;
  std::vector<StaffCurve> asides;  // Staves that are not read; each says why.
};

Layout group_staves(const InkPage& page, const std::vector<StaffCurve>& found);

}  // namespace primavista
