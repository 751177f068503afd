// Edit distances between sequences.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/numbers.h"

namespace primavista {

// Numbers things from 0, so that they compare as integers.
template <class Thing>
class Numbering {
 public:
  int operator()(const Thing& thing) { return numbers_.try_emplace(thing, count_of(numbers_)).first->second; }

 private:
  std::map<Thing, int> numbers_;
};

std::u32string characters_of(std::string_view utf8);

// Levenshtein's distance between sequences of small numbers. To keep time linear, an alignment may stray only
// kMostDrift places from the straight line between the ends; where the best one would, the result is too high.
inline constexpr int kMostDrift = 1 << 14;
int levenshtein(std::span<const int> a, std::span<const int> b, int most_drift = kMostDrift);

// Sets the longest common block aside, then does the same on each side of it. A gap costs its longer side.
int text_distance(std::u32string_view a, std::u32string_view b);

struct Step {
  int a = -1;  // -1 where the other side's item stands alone.
  int b = -1;
};

// The cheapest alignment of `a` items with `b` items, given cost(step), that stays within `most_drift` places of the
// straight line between the ends.
template <class Cost>
std::vector<Step> align(int a, int b, const Cost& cost, int most_drift = 100) {
  struct Cell {
    std::int64_t total = INT64_MAX;
    Step step;
  };
  const int reach = most_drift + b / std::max(a, 1);
  const auto first = [&](int i) { return std::max(0, static_cast<int>(std::int64_t{i} * b / std::max(a, 1)) - reach); };
  std::vector<std::vector<Cell>> rows(a + 1);
  for (int i = 0; i <= a; ++i) {
    rows[i].resize(std::min(b - first(i), 2 * reach) + 1);
    if (i == 0) rows[0][0].total = 0;
    for (int j = first(i); j < first(i) + count_of(rows[i]); ++j) {
      const auto offer = [&](int from_i, int from_j) {
        if (from_i < 0 || from_j < first(from_i) || from_j >= first(from_i) + count_of(rows[from_i])) return;
        const Step step{from_i < i ? from_i : -1, from_j < j ? from_j : -1};
        const std::int64_t before = rows[from_i][from_j - first(from_i)].total;
        Cell& cell = rows[i][j - first(i)];
        if (before >= cell.total) return;
        if (const std::int64_t total = before + cost(step); total < cell.total) cell = {total, step};
      };
      offer(i - 1, j);
      offer(i, j - 1);
      offer(i - 1, j - 1);
    }
  }
  std::vector<Step> steps;
  while (a > 0 || b > 0) {
    steps.push_back(rows[a][b - first(a)].step);
    a -= steps.back().a >= 0;
    b -= steps.back().b >= 0;
  }
  std::ranges::reverse(steps);
  return steps;
}

// The pairs of equal items that Myers' greedy diff keeps, in order.
std::vector<Step> common_items(std::span<const int> a, std::span<const int> b);

}  // namespace primavista
