#pragma once

#include "primavista/score.h"
#include "synth/random.h"

namespace primavista {

// A few systems' worth of `score`, on at most four of its staves, in a random key, clef and note value.
Score vary_music(const Score& score, Random& random);

// Up to a page of `score`, with nothing added and without its words: all that it holds can be drawn.
Score page_of_music(const Score& score, Random& random);

// Adds what a corpus has too little of: marks, grace notes, changes of signature, repeats, long rests.
void decorate(Score& score, Random& random);

// Moves everything from `first_bar` on by a number of fifths, and by `degrees` letter names, which must agree.
void transpose(Score& score, int first_bar, int fifths, int degrees);

// Transposes to a nearby pitch in a random key that can be written.
void change_key(Score& score, int first_bar, Random& random);

}  // namespace primavista
