// A score as ABC needs it: voices that last from the first bar to the last, with no gaps.
#pragma once

#include "primavista/score.h"

namespace primavista::abc {

struct Slot {
  const Event* event = nullptr;  // None for a gap.
  Fraction onset;
  Fraction written;  // Its length outside its tuplet.
  Tuplet tuplet = {};
  std::vector<const Direction*> directions = {};

  bool is_grace() const { return event && event->is_grace(); }
  bool is_note() const { return event && !event->is_rest() && !event->is_grace(); }
};

struct Lane {
  int staff = 0;
  int rank = 0;                         // On its staff, from 0.
  std::vector<std::vector<Slot>> bars;  // Each ends with a slot of no length, for the signs at its barline.
  std::set<int> slurs;                  // Those that have both ends in it.
};

// Staff by staff. A voice stays in the lane that its ties and slurs come from.
std::vector<Lane> lanes_of(const Score& score);

// Whether slots `first` and `first + 1` are a dotted note and the note that completes it, in either order.
bool is_dotted_pair(const std::vector<Slot>& slots, std::size_t first);

// The commonest length of a note, or the shorter of two. A dotted pair of flagged notes counts as two even ones, and
// other dotted notes do not count.
Fraction commonest_length(const std::vector<Lane>& lanes);

}  // namespace primavista::abc
