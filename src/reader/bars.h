// A system's symbols, gathered into bars and chords.
#pragma once

#include <vector>

#include "reader/reading.h"

namespace primavista {

// The notes on one stem, or a rest.
struct Chord {
  std::vector<const Symbol*> symbols;
  int staff = 0;  // Within its system: that of its voice, which a keyboard's notes may be printed off.
  float x = 0;

  bool is_rest() const { return symbols[0]->spot.family == Family::rest; }
  // Its symbols speak with one voice: this is the mean of their costs.
  float cost(Head head, int choice) const;
  int best(Head head, int limit = kLogitCount) const;
  bool is_grace() const;
};

// The mean logit of a link between the symbols of two chords.
float link_between(const Reading& reading, Link link, const Chord& a, const Chord& b);

struct SpottedBar {
  const Reading* reading = nullptr;
  std::vector<Chord> chords;  // From left to right.
  // Clefs, keys, meters and other signs, from left to right. Those that the previous system ended with come first,
  // and are `carried` in number.
  std::vector<const Symbol*> signs;
  int carried = 0;
  float left = 0;  // In its system's cells. The first and last bars run on past the staff.
  float right = 0;
  bool starts_system = false;
  bool repeat_start = false;
  bool repeat_end = false;
  Barline barline = Barline::single;

  bool ends_section() const { return repeat_end || barline != Barline::single; }
};

std::vector<SpottedBar> find_bars(const std::vector<Reading>& systems);

}  // namespace primavista
