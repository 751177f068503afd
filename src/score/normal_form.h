#pragma once

#include "primavista/score.h"

namespace primavista {

// Gives the same printed music one representation: chords run upward, voices downward, no voice is empty or outlasts
// its bar, notes stay on the staves of their part, a change at a bar's end belongs to the next bar, and every beam,
// tuplet, slur and hairpin has both its ends.
void normalize(Score& score);

// By time, and at one time by kind. A hairpin that ends goes first.
void order_directions(std::vector<Direction>& directions);

// Leaves what Transcoda's targets hold: no words, dynamics, pedal marks, staccatos, accents, stems or line breaks.
void reduce(Score& score);

// Removes each tie that does not join two notes of one pitch, the second starting as the first ends.
void drop_loose_ties(Score& score);

// Bars [first, first + count) as a score of their own, with the clefs, keys and meter in force restated.
Score excerpt(const Score& score, int first, int count);

}  // namespace primavista
