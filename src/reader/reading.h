// What the networks make of one system: every spotted symbol, with a distribution for each choice about it.
#pragma once

#include <span>
#include <vector>

#include "reader/networks.h"

namespace primavista {

// A cost is the negative logarithm of a probability.
struct Symbol {
  Spot spot;  // x is in the system's cells.
  std::array<float, kLogitCount> costs = {};

  std::span<const float> costs_of(Head head) const {
    const auto index = static_cast<std::size_t>(head);
    return std::span(costs).subspan(kClassOffsets[index], kClassCounts[index]);
  }
  template <class Class>
  float cost(Head head, Class choice) const {
    return costs_of(head)[static_cast<std::size_t>(choice)];
  }
  float probability(Head head, int choice = 1) const { return std::exp(-cost(head, choice)); }
  // The likeliest of the first `limit` classes.
  int best(Head head, std::size_t limit = kLogitCount) const {
    const std::span<const float> all = costs_of(head), allowed = all.first(std::min(limit, all.size()));
    return static_cast<int>(std::ranges::min_element(allowed) - allowed.begin());
  }
};

struct Reading {
  std::vector<bool> joined;  // For each staff, as in System.
  bool starts_page = false;
  std::vector<Symbol> symbols;

  int staff_count() const { return count_of(joined); }

  // Two staves that are joined by their barlines, and to no third, are a keyboard's.
  bool is_keyboard(int upper) const {
    return joined[upper] && !joined[upper + 1] && (upper == 0 || !joined[upper - 1]);
  }

  // Keeps what the decoder needs of the networks' answers about `spots`.
  void set_answers(std::span<const Spot> spots, const Networks::Answers& answers);

  // The logit of a link between two of `symbols`. Symbols too far apart for it are not linked.
  float link(Link link, const Symbol& a, const Symbol& b) const;

 private:
  std::vector<std::int8_t> links_;  // [link][symbol][symbol], in eighths.
};

inline constexpr float kUnlinked = -12;
inline constexpr float kOpeningCells = 16;  // A system's own clefs lie within these.

struct SpottedStrip {
  std::vector<Spot> spots;
  std::vector<float> features;  // [spot][kTokenWidth], with room left for the identity.

  void add(const Spot& spot, const Networks::Maps& maps);
};

// `stretch` is as in Strip.
SpottedStrip spot_strip(const Networks& networks, const Image& strip, int staff, float stretch);

// Gives `reading` the symbols of one system's strips.
void interpret_strips(const Networks& networks, std::span<const SpottedStrip> strips, Reading& reading);

}  // namespace primavista
