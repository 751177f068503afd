// What the rhythm search has to choose from.
#pragma once

#include <optional>
#include <vector>

#include "reader/bars.h"
#include "score/rhythm.h"

namespace primavista {

struct Option {
  NoteValue value;
  float cost = 0;
};

// A chord that takes time, with the values that it may have, cheapest first.
struct Item {
  const Chord* chord = nullptr;
  std::vector<Option> options = {};
  float together = kUnlinked;  // The logit that it sounds with the item before it.
  int beamed_from = -1;        // The previous item of its beam.
  // Whether the networks see the same as there. If they are wrong about one, they are then wrong about both.
  bool same_tuplet = false;
  bool same_head = false;
  float keep_cost = 0;
  float drop_cost = 0;
};

// Whether a chord is a rest that stands for the whole bar, or for several.
bool fills_bar(const SpottedBar& bar, const Chord& chord, std::optional<Fraction> meter);

// Column by column. Without `odd_tuplets`, no option divides time by 5, 7 or more.
std::vector<Item> items_of(const SpottedBar& bar, std::optional<Fraction> meter, bool odd_tuplets);

}  // namespace primavista
