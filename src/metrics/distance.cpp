#include "metrics/distance.h"

#include <utility>

namespace primavista {

std::u32string characters_of(std::string_view utf8) {
  // Characters are only compared and counted, so each keeps its bytes.
  std::u32string characters;
  for (const unsigned char byte : utf8) {
    if ((byte & 0xC0) != 0x80 || characters.empty()) characters += U'\0';
    characters.back() = characters.back() << 8 | byte;
  }
  return characters;
}

// Myers' bit vectors (1999): 64 rows of the table at a time.
int levenshtein(std::span<const int> a, std::span<const int> b, int most_drift) {
  if (a.empty() || b.empty()) return count_of(a) + count_of(b);
  std::vector<std::uint64_t> rows_with(std::max(std::ranges::max(a), std::ranges::max(b)) + 1);
  std::vector<std::int8_t> slopes(b.size(), 1);  // From column to column, along the last row that is done.
  const auto column_at = [&](int row, int shift) {
    return std::clamp<std::int64_t>(std::int64_t{row} * count_of(b) / count_of(a) + shift, 0, count_of(b));
  };
  for (int top = 0; top < count_of(a); top += 64) {
    const int rows = std::min(64, count_of(a) - top);
    for (int i = 0; i < rows; ++i) rows_with[a[top + i]] |= std::uint64_t{1} << i;
    std::uint64_t rises = ~std::uint64_t{0}, falls = 0;  // Down the column.
    for (auto j = column_at(top, -most_drift), end = column_at(top + rows, most_drift); j < end; ++j) {
      const std::uint64_t rose = slopes[j] > 0, fell = slopes[j] < 0;
      const std::uint64_t down = rows_with[b[j]] | falls, equal = rows_with[b[j]] | fell;
      const std::uint64_t across = (((equal & rises) + rises) ^ rises) | equal;
      const std::uint64_t gains = falls | ~(across | rises), losses = rises & across;
      slopes[j] = static_cast<std::int8_t>((gains >> (rows - 1) & 1) - (losses >> (rows - 1) & 1));
      rises = (losses << 1 | fell) | ~(down | gains << 1 | rose);
      falls = (gains << 1 | rose) & down;
    }
    for (int i = 0; i < rows; ++i) rows_with[a[top + i]] = 0;
  }
  int distance = count_of(a);
  for (const std::int8_t slope : slopes) distance += slope;
  return distance;
}

int text_distance(std::u32string_view a, std::u32string_view b) {
  constexpr std::size_t kLongest = 1000;  // No direction is so long, and the search is cubic.
  if (a == b) return 0;
  std::size_t in_a = 0, in_b = 0, length = 0;
  for (std::size_t i = 0; i < a.size() && std::max(a.size(), b.size()) <= kLongest; ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (i > 0 && j > 0 && a[i - 1] == b[j - 1]) continue;
      std::size_t run = 0;
      while (i + run < a.size() && j + run < b.size() && a[i + run] == b[j + run]) ++run;
      if (run > length) in_a = i, in_b = j, length = run;
    }
  }
  if (length == 0) return std::max(count_of(a), count_of(b));
  return text_distance(a.substr(0, in_a), b.substr(0, in_b)) +
         text_distance(a.substr(in_a + length), b.substr(in_b + length));
}

std::vector<Step> common_items(std::span<const int> a, std::span<const int> b) {
  // At this many differences the path that has come furthest is kept, and the search starts afresh from its end.
  constexpr int kDeepest = 1024;
  std::vector<Step> pairs;
  for (int x0 = 0, y0 = 0; x0 < count_of(a) && y0 < count_of(b);) {
    const int width = count_of(a) - x0, height = count_of(b) - y0;
    std::vector<std::vector<int>> reached;  // [depth][(diagonal + depth) / 2]: the furthest x.
    // The diagonal that a path comes from, and the x at which it joins diagonal k.
    const auto entry = [&](int depth, int k) -> std::pair<int, int> {
      if (depth == 0) return {0, 0};
      const auto x_on = [&](int diagonal) { return reached[depth - 1][(diagonal + depth - 1) / 2]; };
      if (k == -depth || (k != depth && x_on(k - 1) < x_on(k + 1))) return {k + 1, x_on(k + 1)};
      return {k - 1, x_on(k - 1) + 1};
    };
    int end_x = 0, end_y = 0, end_depth = 0;
    for (int depth = 0; depth < kDeepest && end_x + end_y < width + height; ++depth) {
      reached.emplace_back();
      for (int k = -depth; k <= depth; k += 2) {
        int x = entry(depth, k).second;
        while (x < width && x - k < height && a[x0 + x] == b[y0 + x - k]) ++x;
        reached.back().push_back(x);
        if (x <= width && x - k <= height && 2 * x - k > end_x + end_y) end_x = x, end_y = x - k, end_depth = depth;
      }
    }
    const std::ptrdiff_t before = count_of(pairs);
    for (int depth = end_depth, k = end_x - end_y; depth >= 0; --depth) {
      const auto [from, start] = entry(depth, k);
      for (int x = reached[depth][(k + depth) / 2] - 1; x >= start; --x) pairs.push_back({x0 + x, y0 + x - k});
      k = from;
    }
    std::reverse(pairs.begin() + before, pairs.end());
    x0 += end_x;
    y0 += end_y;
  }
  return pairs;
}

}  // namespace primavista
