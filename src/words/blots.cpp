#include "words/blots.h"

#include <algorithm>

#include "base/numbers.h"

namespace primavista {
namespace {

struct Run {
  int left, right, blot;
};

// The first inked pixel from `x` on. Most of a page is paper, which is passed in blocks.
int next_ink(const std::uint8_t* row, int x, int width) {
  constexpr int kBlock = 16;
  for (; x + kBlock <= width; x += kBlock) {
    std::uint8_t darkest = 0;
    for (int i = 0; i < kBlock; ++i) darkest = std::max(darkest, row[x + i]);
    if (darkest > kInkLevel) break;
  }
  while (x < width && row[x] <= kInkLevel) ++x;
  return x;
}

}  // namespace

std::vector<Blot> find_blots(const Image& ink) {
  std::vector<Blot> blots;
  std::vector<int> parents;
  const auto root = [&](int index) {
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
  };
  const auto absorb = [](Blot& a, const Blot& b) {
    a = {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom),
         a.area + b.area};
  };
  std::vector<Run> above, runs;
  for (int y = 0; y < ink.height; ++y, std::swap(above, runs), runs.clear()) {
    const std::uint8_t* row = ink.row(y);
    auto first = above.begin();
    for (int x = next_ink(row, 0, ink.width); x < ink.width; x = next_ink(row, x, ink.width)) {
      Run run = {x, x, -1};
      while (x < ink.width && row[x] > kInkLevel) run.right = ++x;
      const Blot piece = {run.left, y, run.right, y + 1, run.right - run.left};
      while (first != above.end() && first->right < run.left) ++first;
      for (auto other = first; other != above.end() && other->left <= run.right; ++other) {
        const int blot = root(other->blot);
        if (run.blot < 0) run.blot = blot;
        if (blot == run.blot) continue;
        absorb(blots[run.blot], blots[blot]);
        blots[blot].area = 0;
        parents[blot] = run.blot;
      }
      if (run.blot < 0) {
        parents.push_back(run.blot = count_of(blots));
        blots.push_back(piece);
      } else {
        absorb(blots[run.blot], piece);
      }
      runs.push_back(run);
    }
  }
  std::erase_if(blots, [](const Blot& blot) { return blot.area == 0; });
  return blots;
}

}  // namespace primavista
