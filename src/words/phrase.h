// Text as it was read, before it is known what it is for. Lengths are in pixels of the ink.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "layout/staves.h"
#include "symbols/lettering.h"

namespace primavista {

struct Letter {
  char32_t code = 0;
  float x = 0;  // Somewhere over its ink.
  float baseline = 0;
  float size = 0;  // The height of a capital.

  // Probabilities.
  float chance = 0;
  float italic = 0;
  float starts_syllable = 0;
  std::array<float, kTextKindCount> kinds = {};
};

// Letters on one baseline with no wide gap between them. There is at least one, and no space at either end.
struct Phrase {
  std::vector<Letter> letters;

  float left() const { return letters.front().x - kOverhang * letters.front().size; }
  float right() const { return letters.back().x + kOverhang * letters.back().size; }
  float centre() const { return (left() + right()) / 2; }
  float baseline() const { return mean(&Letter::baseline); }
  float size() const { return mean(&Letter::size); }
  float middle() const { return baseline() - 0.4F * size(); }
  float italic() const { return mean(&Letter::italic); }
  float share(TextKind kind) const {
    return mean([&](const Letter& letter) { return letter.kinds[static_cast<std::size_t>(kind)]; });
  }
  int letter_count() const;  // Leaves out digits, stops and spaces.
  std::u32string text() const;

  // Whether it is likely to be right in every letter, or nearly so.
  bool is_sure() const;

  // Whether it may well be lyrics. A short word says little about that, and its place must decide.
  bool may_be_sung() const { return share(TextKind::lyric) > (letter_count() <= 6 && italic() < 0.5F ? 0.1F : 0.5F); }

  // The pieces between spaces that are wider than `gap` capitals' heights.
  std::vector<Phrase> split(float gap) const;
  void append(const Phrase& next);

  // Over all but spaces.
  template <class Measure>
  float mean(const Measure& measure) const {
    float sum = 0, count = 0;
    for (const Letter& letter : letters) {
      const float weight = letter.code == ' ' ? 1e-6F : letter.code == '-' || letter.code == '_' ? 0.01F : 1;
      sum += weight * std::invoke(measure, letter);
      count += weight;
    }
    return sum / count;
  }

  static constexpr float kOverhang = 0.35F;  // Of a letter past its x, in capitals' heights.
};

// The staves next above and below a point, or -1. A staff well to one side does not count.
struct Neighbours {
  int above = -1, below = -1;
  float up = 1e9F, down = 1e9F;  // To their outer lines, in their spaces; negative inside a staff.

  int nearer() const { return up <= down ? above : below; }
};
Neighbours neighbours_of(std::span<const StaffCurve> staves, float x, float y);

// Phrases that share a baseline along a staff, from left to right.
struct Row {
  int staff = 0;     // The one above it, if there is one.
  float offset = 0;  // Of the baseline, below that staff's middle line.
  float size = 0;
  std::vector<int> phrases;
};

// The rows in which phrases look like lyrics, top first, with whatever else lies in line with those.
std::vector<Row> lyric_rows(std::span<const StaffCurve> staves, std::span<const Phrase> phrases);

}  // namespace primavista
