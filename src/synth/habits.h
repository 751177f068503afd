#pragma once

#include "synth/engraving.h"
#include "synth/random.h"

namespace primavista {

// Departs from Verovio's rules as other engravers do: steeper beams, other lengths of stem, dots set off or tight.
void vary_habits(Engraving& engraving, bool by_hand, Random& random);

// Puts C clefs, on any line, in place of others: a corpus has too few. The notes stay, as labels say only what is
// printed.
void use_c_clefs(Engraving& engraving, Random& random);

}  // namespace primavista
