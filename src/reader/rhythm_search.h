// The beam search that times a bar. Its grammar: what is aligned on the page sounds together, each note starts as
// another of its staff ends, and the bar is as long as its meter. Each rule can be broken, at a cost.
#pragma once

#include <optional>
#include <vector>

#include "reader/options.h"

namespace primavista {

struct TimedChord {
  const Chord* chord = nullptr;
  Fraction onset;
  NoteValue value;

  Fraction end() const { return onset + value.length(); }
};

struct Timing {
  std::vector<TimedChord> chords;  // In the order of time; without grace notes, bar rests and ghosts.
  Fraction length;
  float cost = 0;
};

// `may_be_short` is for a pickup, or a bar that is split by a repeat or a line break.
Timing time_bar(const SpottedBar& bar, std::optional<Fraction> meter, bool may_be_short);

}  // namespace primavista
