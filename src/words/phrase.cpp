#include "words/phrase.h"

#include <algorithm>
#include <numeric>

namespace primavista {

int Phrase::letter_count() const { return static_cast<int>(std::ranges::count_if(letters, is_letter, &Letter::code)); }

std::u32string Phrase::text() const {
  std::u32string text;
  for (const Letter& letter : letters) text += letter.code;
  return text;
}

bool Phrase::is_sure() const {
  const auto doubt = [](const Letter& letter) {
    return letter.code == kForeign ? 100 : (1 - letter.chance) * (is_letter(letter.code) ? 1 : 0.5F);
  };
  return mean(doubt) < 0.1F;
}

std::vector<Phrase> Phrase::split(float gap) const {
  std::vector<Phrase> pieces;
  const Letter* space = nullptr;
  for (const Letter& letter : letters) {
    if (letter.code == ' ') {
      space = &letter;
      continue;
    }
    const Letter* last = pieces.empty() ? nullptr : &pieces.back().letters.back();
    if (!last || (space && letter.x - last->x > gap * std::min(letter.size, last->size))) {
      pieces.emplace_back();
    } else if (space) {
      pieces.back().letters.push_back(*space);
    }
    pieces.back().letters.push_back(letter);
    space = nullptr;
  }
  return pieces;
}

void Phrase::append(const Phrase& next) {
  if (!letters.empty()) letters.push_back({' ', next.left()});
  letters.insert(letters.end(), next.letters.begin(), next.letters.end());
}

Neighbours neighbours_of(std::span<const StaffCurve> staves, float x, float y) {
  constexpr float kReach = 30;
  Neighbours found;
  for (int i = 0; i < count_of(staves); ++i) {
    const StaffCurve::Knot knot = staves[i].at(x);
    const float aside = std::max({0.F, staves[i].left - x, x - staves[i].right}) / knot.space;
    const float distance = std::abs(y - knot.y) / knot.space - 2;
    if (aside > kReach && i > 0) continue;
    if (y > knot.y && distance < found.up) std::tie(found.above, found.up) = std::pair(i, distance);
    if (y <= knot.y && distance < found.down) std::tie(found.below, found.down) = std::pair(i, distance);
  }
  return found;
}

std::vector<Row> lyric_rows(std::span<const StaffCurve> staves, std::span<const Phrase> phrases) {
  std::vector<int> order(phrases.size());
  std::iota(order.begin(), order.end(), 0);
  const auto weight = [&](int i) {
    const Phrase& phrase = phrases[i];
    const bool sung = phrase.may_be_sung() && phrase.mean(&Letter::chance) > 0.7F;
    return sung ? phrase.letter_count() : 0;
  };
  std::ranges::stable_sort(order, std::greater(), weight);
  std::vector<Row> rows;
  for (const int index : order) {
    const Phrase& phrase = phrases[index];
    const float x = phrase.centre(), size = phrase.size();
    const Neighbours near = neighbours_of(staves, x, phrase.middle());
    const int staff = near.above >= 0 ? near.above : near.below;
    if (x < staves[near.nearer()].left || std::min(near.up, near.down) < 0) continue;
    const float offset = phrase.baseline() - staves[staff].at(x).y;
    const auto distance = [&](const Row& row) {
      return row.staff == staff ? std::abs(row.offset - offset) / row.size : 9;
    };
    const auto row = std::ranges::min_element(rows, {}, distance);
    if (row != rows.end() && distance(*row) < 0.55F) {
      row->phrases.push_back(index);
    } else if (weight(index) >= 2) {
      rows.push_back({staff, offset, size, {index}});
    }
  }
  for (Row& row : rows) std::ranges::stable_sort(row.phrases, {}, [&](int i) { return phrases[i].left(); });
  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.staff, row.offset); });
  return rows;
}

}  // namespace primavista
