#pragma once

#include "words/lanes.h"

namespace primavista {

struct Underlay {
  std::vector<std::pair<Event*, Syllable>> syllables;
  float misfit = 0;  // The mean cost of a syllable: under 1 where they stand under notes.
};

// Cuts a line of lyrics into syllables and gives each a note, in order. Where print is crowded a word may have no
// hyphen, and two words no space, so the notes have a say in the cutting too.
Underlay underlay(const Phrase& line, const Lane& lane);

}  // namespace primavista
