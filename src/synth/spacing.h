// Spacing other than the engraver's own.
#pragma once

#include "synth/engraving.h"
#include "synth/random.h"

namespace primavista {

// Widens and narrows the gaps between symbols, each by its own amount. Symbols keep their shapes.
void respace(Engraving& engraving, bool by_hand, Random& random);

// Leaves out the opening clefs and keys, as lead sheets do after their first line.
void drop_opening(Engraving& engraving, Random& random);

}  // namespace primavista
