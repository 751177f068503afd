// Rarer things on a page. All but the roll must be ignored.
#pragma once

#include "synth/random.h"
#include "synth/skyline.h"

namespace primavista {

void add_ring(Engraving& engraving, Point centre, Point radii);

// A guitar chord's diagram over the top staff: its dots are much like heads on lines.
void add_fret_grid(Engraving& engraving, Skyline& skyline, float x, Random& random);

// Rolls, trill lines, accidentals of ornaments, brackets, figured bass, slides, string numbers and stamps.
void add_oddments(Engraving& engraving, Skyline& skyline, Random& random);

}  // namespace primavista
