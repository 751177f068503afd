#include "score/repeats.h"

#include <algorithm>

#include "base/numbers.h"

namespace primavista {

std::vector<Passage> order_of_playing(const Score& score) {
  const std::vector<Bar>& bars = score.bars;
  const int count = count_of(bars);
  std::vector<int> passes(count + 1, 2);  // The highest number among this ending and those that follow it.
  for (int i = count - 1; i >= 0; --i) {
    if (bars[i].ending == 0) continue;
    passes[i] =
        std::max({bars[i].ending, passes[i + 1], bars[i].further_endings.empty() ? 0 : bars[i].further_endings.back()});
  }
  std::vector<Passage> order;
  for (int i = 0, start = 0, pass = 1, reached = -1; i < count;) {
    const Bar& bar = bars[i];
    const bool played =
        i > reached || bar.ending == 0 || bar.ending == pass || std::ranges::count(bar.further_endings, pass) > 0;
    reached = std::max(reached, i);
    if (played) order.push_back({i, pass});
    if (played && bar.repeat_end && pass < passes[i]) {
      ++pass;
      i = start;
      continue;
    }
    if (++i == count) break;
    const bool leaves = bar.ending != 0 ? bars[i].ending == 0 : bar.repeat_end || bar.barline == Barline::final;
    if (leaves || bars[i].repeat_start) {
      start = i;
      pass = 1;
    }
  }
  return order;
}

}  // namespace primavista
