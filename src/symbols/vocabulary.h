// The label set: what the networks can say about a page. It describes what is printed, not what sounds.
// Trained weights depend on every order here. Append families, heads and classes; never reorder them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/numbers.h"
#include "primavista/score.h"

namespace primavista {

// A strip is one staff, straightened and scaled. Its heat maps have one row for each staff position.
inline constexpr int kSpacePx = 10;
inline constexpr int kCellPx = kSpacePx / 2;
inline constexpr int kRows = 36;
inline constexpr int kMiddleRow = 18;
inline constexpr int kStripHeightPx = kRows * kCellPx;
inline constexpr float kMiddleLinePx = (kMiddleRow + 0.5F) * kCellPx;
inline constexpr int kStripWidthStepPx = 4 * kCellPx;

// Each family has a heat map. A head with two stems is in both note families; one with none counts as stem up.
enum class Family : std::uint8_t { stem_up, stem_down, rest, accidental, barline, clef, key, meter, sign };
inline constexpr int kFamilyCount = 9;

constexpr bool is_note(Family family) { return family == Family::stem_up || family == Family::stem_down; }
constexpr bool is_timed(Family family) { return is_note(family) || family == Family::rest; }

// Each head is one choice about a symbol.
enum class Head : std::uint8_t {
  real,
  row_error,  // The true row less the spotted one, plus kMostRowError.
  value,      // Halvings + 1, or a RestValue.
  dots,
  tuplet,  // In kTuplets.
  tuplet_start,
  tuplet_stop,
  tuplet_shown,
  size,  // A NoteSize.
  accidental,
  beams_before,
  beams_after,
  tie_start,
  tie_stop,
  slur_starts,
  slur_stops,
  tremolo_strokes,
  octave_line,  // Octaves + 2.
  voice,
  staff_shift,  // Of a note from its voice's own staff, plus 1.
  clef,         // In kClefs.
  key,          // Fifths + 7, on every accidental of the signature.
  meter_sign,
  meter_unit,  // In halvings.
  tens,        // Of a meter's beats, a long rest's bars or an ending's number.
  units,
  barline,     // A BarlineSign.
  sign,        // In kDynamics, or a Sign.
  head_shape,  // A HeadShape.
  first_mark,  // One head for each of the first Marks.
};
inline constexpr int kMarkHeadCount = 16;  // Later marks are spotted as signs.
inline constexpr int kHeadCount = static_cast<int>(Head::first_mark) + kMarkHeadCount;
constexpr Head mark_head(int mark) { return static_cast<Head>(static_cast<int>(Head::first_mark) + mark); }

// Some heads have spare classes.
inline constexpr std::array<int, kHeadCount> kClassCounts = [] {
  std::array<int, kHeadCount> counts = {2, 5, 14, 4, 28, 2,  2,  2, 4, 8,  6,  6,  2,  2, 3,
                                        3, 5, 5,  4, 3,  16, 15, 3, 7, 10, 10, 10, 40, 6};
  std::fill(counts.begin() + static_cast<int>(Head::first_mark), counts.end(), 2);
  return counts;
}();

// Where each head's classes start among a symbol's logits; the last entry is their total.
inline constexpr std::array<int, kHeadCount + 1> kClassOffsets = [] {
  std::array<int, kHeadCount + 1> offsets = {};
  for (int head = 0; head < kHeadCount; ++head) offsets[head + 1] = offsets[head] + kClassCounts[head];
  return offsets;
}();
inline constexpr int kLogitCount = kClassOffsets.back();

// Each link is a yes or no about two notes or rests.
enum class Link : std::uint8_t { onset, chord, beam, voice };
inline constexpr int kLinkCount = 4;

inline constexpr int kMostRowError = 2;
inline constexpr int kPlainValueCount = 9;  // From a breve to a 128th.
enum class RestValue : std::uint8_t { many_bars = kPlainValueCount, repeat_bar, repeat_two_bars, repeat_beat };
enum class NoteSize : std::uint8_t { full, slashed_grace, plain_grace, cue };
enum class BarlineSign : std::uint8_t { single, double_thin, final, dashed, repeat_start, repeat_end, repeat_both };

inline constexpr std::array<Tuplet, 26> kTuplets = {{
    {1, 1},  {3, 2}, {6, 4}, {5, 4},   {7, 4},   {2, 3},   {4, 3},   {2, 1},   {5, 3},
    {5, 6},  {7, 6}, {7, 8}, {9, 8},   {10, 8},  {11, 8},  {12, 8},  {13, 8},  {14, 8},
    {15, 8}, {8, 6}, {9, 6}, {11, 12}, {13, 12}, {17, 16}, {18, 16}, {19, 16},
}};

inline constexpr std::array<Clef, 13> kClefs = {{
    {'G', 2, 0},
    {'F', 4, 0},
    {'C', 3, 0},
    {'C', 4, 0},
    {'G', 2, -1},
    {'C', 1, 0},
    {'C', 2, 0},
    {'C', 5, 0},
    {'G', 1, 0},
    {'F', 3, 0},
    {'G', 2, 1},
    {'F', 4, -1},
    {'X', 3, 0},
}};

inline constexpr std::array<std::string_view, 18> kDynamics = {"p",   "pp",   "ppp", "pppp", "f",   "ff",
                                                               "fff", "ffff", "mp",  "mf",   "sf",  "sfz",
                                                               "fz",  "fp",   "sfp", "rf",   "rfz", "sffz"};
enum class Sign : std::uint8_t {
  crescendo_start = 20,
  crescendo_end,
  diminuendo_start,
  diminuendo_end,
  pedal_down,
  pedal_up,
  segno,
  coda,
  ending_start,
  ending_end,
  chord_symbol,
  roll,  // Over its note.
};

// Where a symbol is, in the cells of its staff's strip.
struct Spot {
  Family family = Family::stem_up;
  std::uint8_t staff = 0;  // Within its system.
  std::int16_t row = 0;
  float x = 0;

  int column() const { return static_cast<int>(x); }
};

// The truth about one symbol.
struct Label {
  static constexpr std::uint8_t kUnset = 255;

  Spot spot;
  std::array<std::uint8_t, kHeadCount> classes = unset();
  std::int16_t bar = -1;
  std::array<std::int16_t, kLinkCount> groups = {-1, -1, -1, -1};  // Linked symbols share a bar and a group.

  // A class that the head lacks leaves it unset.
  template <class Class>
  void set(Head head, Class value) {
    const int index = static_cast<int>(value);
    const auto slot = static_cast<std::size_t>(head);
    classes[slot] = index >= 0 && index < kClassCounts[slot] ? index : kUnset;
  }
  template <class Table, class Entry>
  void set(Head head, const Table& table, const Entry& entry) {
    const auto index = std::ranges::find(table, entry) - table.begin();
    set(head, index < count_of(table) ? index : -1);
  }
  void set_number(int number) {
    set(Head::tens, number / 10);
    set(Head::units, number % 10);
  }
  int get(Head head) const { return classes[static_cast<std::size_t>(head)]; }
  bool linked(const Label& other, int link) const {
    return bar == other.bar && groups[link] >= 0 && groups[link] == other.groups[link];
  }

 private:
  static constexpr std::array<std::uint8_t, kHeadCount> unset() {
    std::array<std::uint8_t, kHeadCount> all = {};
    all.fill(kUnset);
    return all;
  }
};

}  // namespace primavista
