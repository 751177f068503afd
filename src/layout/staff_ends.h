#pragma once

#include "layout/staves.h"

namespace primavista {

// Walks outward from `x` for as long as most of the lines go on, over short gaps. `direction` is -1 or 1.
float find_end(const InkPage& page, const StaffCurve& staff, float x, float direction, float line_strength);

// Near a book's fold, lines bend more sharply than slices can follow. This follows them there, and moves the end.
void follow_bend(const InkPage& page, StaffCurve& staff, float direction, float line_strength);

}  // namespace primavista
