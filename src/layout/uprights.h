#pragma once

#include "layout/systems.h"

namespace primavista {

// The direction of a system's stems and barlines. In a photograph it is not square to the staves, and it changes
// from one end to the other.
struct Uprights {
  float x = 0;
  float lean = 0;  // At `x`: pixels to the right for each pixel down.
  float change = 0;

  float lean_at(float at) const { return lean + change * (at - x); }
};

Uprights find_uprights(const InkPage& page, const System& system);

}  // namespace primavista
