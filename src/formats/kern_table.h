// The lines of one bar of **kern, before they are written.
#pragma once

#include <map>
#include <string>

#include "primavista/score.h"

namespace primavista {

// The spines of a staff, from the left: voices, verses, dynamics, chord symbols.
struct KernSpines {
  int voices = 1;
  int verses = 0;
  bool dynamics = false;
  bool chords = false;
  bool growing = false;  // Its last hairpin.

  int fields() const { return voices + verses + dynamics + chords; }
};

struct KernLine {
  using Row = std::map<std::pair<int, int>, std::string>;  // Tokens, by staff and field.

  std::vector<Row> switches;  // Interpretations that stand above it,
  std::vector<Row> comments;  // and then layout comments.
  Row data;
};

// By onset, and then by place among the lines of that onset. The bar's end has a line with no data.
using KernTable = std::map<std::pair<Fraction, int>, KernLine>;

KernTable kern_table(const Bar& bar, std::vector<KernSpines>& staves, bool reduced);

// Whether it goes in a **dynam spine.
bool is_kern_dynamic(const Direction& direction);

}  // namespace primavista
