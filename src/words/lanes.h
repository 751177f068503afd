// Where on a sheet the score's notes are, for text to be put with them.
#pragma once

#include "primavista/score.h"
#include "words/sheet_words.h"

namespace primavista {

// A moment on a printed staff.
struct Slot {
  float x = 0;  // Of the middle of its heads.
  int bar = 0;
  Fraction onset;
  Event* event = nullptr;  // The top voice's; none at the start of a bar with nothing else in it.
};

// One staff of one system.
struct Lane {
  int staff = -1;  // Of the score; -1 if it is not in the score.
  int part = 0;
  int system = 0;  // On its sheet.
  float space = 0;
  std::vector<Slot> slots;  // From left to right. Not empty, if it is in the score.

  const Slot& nearest_to(float x) const;
};

// A sheet's text while it is being shared out. Each step takes the phrases that it has used.
struct Pile {
  const SheetWords* words = nullptr;
  std::vector<Lane> lanes;  // For each of the sheet's staves.
  std::vector<Phrase> phrases;

  // Leaves out staves that are not in the score.
  Neighbours neighbours(const Phrase& phrase) const;
};

// The score's regions are in the ink of `sheets`.
std::vector<Pile> pile_up(Score& score, std::span<const SheetWords* const> sheets);

}  // namespace primavista
