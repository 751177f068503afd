#pragma once

#include "synth/engraving.h"
#include "synth/random.h"

namespace primavista {

// Draws the line over, or under, each run of notes that is labelled as shifted by octaves.
void add_octave_lines(Engraving& engraving, Random& random);

// Adds what is printed or pencilled but must be ignored: fingerings, words, chord names, titles, bar numbers, specks.
void add_clutter(Engraving& engraving, Random& random);

// What a player adds: an engraving without staves, to be drawn over this one.
Engraving pencil_notes(const Engraving& engraving, Random& random);

}  // namespace primavista
