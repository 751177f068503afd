#pragma once

#include <map>
#include <vector>

#include "reader/meters.h"
#include "score/slurs.h"

namespace primavista {

// Turns one staff's timed chords and signs into the score's terms, bar after bar.
class StaffWriter {
 public:
  // `clef` holds until one is printed.
  StaffWriter(int score_staff, Clef clef, SlurPairer& slurs) : score_staff_(score_staff), clef_(clef), slurs_(slurs) {}

  // Settles which chords of a system lie under an octave line. Call it before the system's bars are written.
  void begin_system(std::span<const SpottedBar> bars, int staff);

  // `staff` is its number in the bar's system, or -1 where it is not printed.
  StaffBar write(const SpottedBar& bar, const MeteredBar& metered, int staff);

 private:
  void write_clefs(const SpottedBar& bar, const MeteredBar& metered, int staff, StaffBar& result);
  Event event_of(const TimedChord& timed) const;

  int score_staff_;
  Clef clef_;
  SlurPairer& slurs_;
  std::map<float, Clef> clefs_;  // Of the current bar, by x.
  std::map<const Chord*, int> octave_lines_;
};

Event bar_rest(Fraction length);

}  // namespace primavista
