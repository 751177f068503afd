#pragma once

#include <map>
#include <vector>

#include "reader/meters.h"

namespace primavista {

// The clefs and octave lines of one staff of the score, followed from bar to bar.
class StaffContext {
 public:
  // `clef` holds until the first of `clefs`.
  StaffContext(Clef clef, std::map<const Symbol*, Clef> clefs)
      : clef_(clef), printed_(clef), clefs_(std::move(clefs)) {}

  // `staff` is its number in this system, or -1 where it is not printed.
  void begin_system(std::span<const SpottedBar> bars, int staff);

  // Returns the bar's changes of clef and octave line, and no notes. A `given` clef holds until another is printed.
  StaffBar begin_bar(const SpottedBar& bar, const MeteredBar& metered, std::optional<Clef> given);

  // Of a note in the current bar, before key and accidentals.
  Pitch pitch_of(const Symbol& note, const Chord& chord) const;
  // What the networks make its clef and octave line cost.
  float cost_of(const Symbol& note, const Chord& chord) const;

 private:
  bool holds(const Chord& chord) const;

  Clef clef_;
  Clef printed_;  // It differs from `clef_` after a correction.
  float clef_cost_ = 0;
  std::map<const Symbol*, Clef> clefs_;
  int staff_ = -1;
  std::map<float, std::pair<Clef, float>> clefs_by_x_;  // Of the current bar, with their costs.
  std::map<const Chord*, int> octave_lines_;
};

}  // namespace primavista
