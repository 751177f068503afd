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

// Where a bar may be short: as the pickup to a section, or as its last bar, which makes up for one.
struct Edges {
  bool opens = false;
  bool closes = false;
};

Timing time_bar(const SpottedBar& bar, std::optional<Fraction> meter, Edges edges);

}  // namespace primavista
