#pragma once

#include <vector>

#include "layout/frames.h"
#include "layout/uprights.h"

namespace primavista {

// One staff, straightened and scaled as the spotter expects. The strips of a system begin on one upright line.
struct Strip {
  Image ink;
  float stretch = 1;  // Turns this strip's x into the system's: a small staff has been enlarged more than the rest.
  StripFrame frame = {};
};

Strip cut_strip(const InkPage& page, const System& system, const Uprights& uprights, int staff);

}  // namespace primavista
