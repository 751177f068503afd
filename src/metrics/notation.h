// A score as OMR-NED sees it: the printed symbols of each staff, bar by bar, with no voices or chords.
#pragma once

#include <string>
#include <vector>

#include "primavista/metrics.h"

namespace primavista {

// A rest, or one note of a chord. Its lists have a character for each symbol.
struct PrintedNote {
  static constexpr int kRest = -1000;

  struct Look {
    int degree = kRest;
    Accidental accidental = Accidental::none;
    bool tied = false;
    int head = 2;  // Halvings, up to the quarter's.
    int dots = 0;
    Grace grace = Grace::none;
    char tuplet_role = 0;
    int tuplet_label = 0;
    std::string beams;
    std::string articulations;
    std::string ornaments;
    auto operator<=>(const Look&) const = default;
  };
  Look look;
  Fraction onset;
  int halvings = 2;
};

// Anything else. Two signs can stand for each other if they have the same type and onset.
struct Sign {
  enum class Type : std::uint8_t {
    clef,
    key,
    meter,
    barline,
    repeat,
    ending,
    slur,
    dynamic,
    crescendo,
    diminuendo,
    words,
    rehearsal,
    chord_symbol,
    tempo,
    jump,
    octave_line,
    tremolo,
    arpeggio,
    pedal,
  };
  Type type = Type::words;
  Fraction onset = {};
  std::string symbol = {};                         // One symbol, if there is one.
  std::u32string text = {};                        // A symbol for each character.
  std::vector<std::pair<char, int>> entries = {};  // A symbol each: a name and a value.
  Fraction length = -1;                            // A symbol, if it has one.
  auto operator<=>(const Sign&) const = default;
};

struct Lyric {
  Fraction onset;
  int verse = 1;
  std::u32string text;
  auto operator<=>(const Lyric&) const = default;
};

struct PrintedBar {
  std::vector<PrintedNote> notes;
  std::vector<Sign> signs;
  std::vector<Lyric> lyrics;
};

struct StaffGroup {
  int first = 0;
  int last = 0;
  std::u32string name;
};

struct Notation {
  std::vector<std::vector<PrintedBar>> staves;  // Without the bars that print nothing.
  std::vector<StaffGroup> groups;
};

Notation notation_of(const Score& score);

}  // namespace primavista
