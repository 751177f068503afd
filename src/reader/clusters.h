#pragma once

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

namespace primavista {

// Groups the items 0 to count - 1. The likeliest pairs are tried first, and two groups merge if logit(a, b)
// is positive on average between them. Groups are in the order of their first items.
template <class Logit>
std::vector<std::vector<int>> cluster(int count, const Logit& logit) {
  std::vector<std::tuple<float, int, int>> pairs;
  std::vector<std::vector<int>> groups(count);
  std::vector<int> group_of(count);
  for (int a = 0; a < count; ++a) {
    groups[a] = {group_of[a] = a};
    for (int b = 0; b < a; ++b) {
      if (const float value = logit(a, b); value > 0) pairs.emplace_back(-value, b, a);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [value, a, b] : pairs) {
    const int kept = std::min(group_of[a], group_of[b]), other = std::max(group_of[a], group_of[b]);
    if (kept == other) continue;
    float total = 0;
    for (const int i : groups[kept]) {
      for (const int j : groups[other]) total += logit(i, j);
    }
    if (total <= 0) continue;
    for (const int item : groups[other]) groups[group_of[item] = kept].push_back(item);
    groups[other].clear();
  }
  std::erase_if(groups, [](const std::vector<int>& group) { return group.empty(); });
  for (std::vector<int>& group : groups) std::ranges::sort(group);
  return groups;
}

}  // namespace primavista
