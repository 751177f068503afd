// Between printed accidentals and sounding pitch: the rules of key, bar and tie.
#pragma once

#include "primavista/score.h"

namespace primavista {

// What a key signature does to a letter name (0 is C).
int key_alter(int key, int step);

Accidental accidental_for(int alter);

// The same sound, with no more than `most` sharps or flats.
Pitch respelled(Pitch pitch, int most);

// Prints the accidentals that the pitches need. Those already printed stay, respelled to fit their pitch.
void print_accidentals(Score& score);

// Sets each pitch's alteration from what is printed.
void sound_accidentals(Score& score);

// Leaves only the printed accidentals that no rule calls for.
void keep_courtesy_accidentals(Score& score);

}  // namespace primavista
