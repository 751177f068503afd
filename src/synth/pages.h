// Whole pages.
#pragma once

#include <span>

#include "primavista/image.h"
#include "synth/engraving.h"
#include "synth/typeface.h"

namespace primavista {

// The systems one under another, at 20 pixels a staff space, clean and in the first fonts.
Image draw_page(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces);

// The same in a random house style or hand, worn, and photographed askew in uneven light.
Image draw_photo(std::vector<Engraving> systems, const std::vector<Typeface>& typefaces, bool by_hand, Random& random);

}  // namespace primavista
