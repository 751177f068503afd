#pragma once

#include "synth/engraving.h"
#include "synth/random.h"

namespace primavista {

// Departs from Verovio's rules as other engravers do: steeper beams, other lengths of stem, dots set off or tight.
void vary_habits(Engraving& engraving, bool by_hand, Random& random);

}  // namespace primavista
