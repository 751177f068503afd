#pragma once

#include <optional>
#include <vector>

#include "layout/staves.h"

namespace primavista {

// A band down the whole image that no staff crosses, with staves on both sides: the fold of an open book.
struct Gutter {
  int x = 0;
  // A side is cut off if it is only the edge of a page.
  bool left_cut_off = false;
  bool right_cut_off = false;
};

std::optional<Gutter> find_gutter(const InkPage& page, const std::vector<StaffCurve>& staves);

}  // namespace primavista
