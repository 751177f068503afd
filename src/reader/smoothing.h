#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace primavista {

template <std::size_t N>
struct Observation {
  std::array<float, N> costs = {};
  float change_cost = 0;  // Of differing from the observation before.
};

// The cheapest choice for each of a run of observations (Viterbi).
template <std::size_t N>
std::vector<int> smooth_choices(const std::vector<Observation<N>>& observations) {
  std::vector<std::array<float, N>> totals;
  std::array<float, N> total = {};
  for (const Observation<N>& observation : observations) {
    const float changed = std::ranges::min(total) + observation.change_cost;
    for (std::size_t i = 0; i < N; ++i) total[i] = std::min(total[i], changed) + observation.costs[i];
    totals.push_back(total);
  }
  std::vector<int> choices(observations.size());
  for (std::size_t i = choices.size(); i-- > 0;) {
    const auto best = std::ranges::min_element(totals[i]);
    const bool stays = i + 1 < choices.size() && totals[i][choices[i + 1]] <= *best + observations[i + 1].change_cost;
    choices[i] = stays ? choices[i + 1] : static_cast<int>(best - totals[i].begin());
  }
  return choices;
}

}  // namespace primavista
