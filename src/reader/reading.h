// What the networks make of one system: every spotted symbol, with a distribution for each choice about it.
#pragma once

#include <span>
#include <vector>

#include "layout/frames.h"
#include "reader/networks.h"

namespace primavista {

// A cost is the negative logarithm of a probability.
class Symbol {
 public:
  Spot spot;  // x is in the system's cells.

  template <class Class>
  float cost(Head head, Class choice) const {
    const auto root = static_cast<float>(roots_[first_of(head) + static_cast<std::size_t>(choice)]);
    return root * root / (kRootScale * kRootScale);
  }
  void set_cost(Head head, int choice, float cost) {
    roots_[first_of(head) + choice] = static_cast<std::uint8_t>(std::min(255.F, kRootScale * std::sqrt(cost) + 0.5F));
  }
  float probability(Head head, int choice = 1) const { return std::exp(-cost(head, choice)); }
  // The likeliest of the first `limit` classes.
  int best(Head head, int limit = kLogitCount) const {
    const auto all =
        std::span(roots_).subspan(first_of(head), std::min(limit, kClassCounts[static_cast<std::size_t>(head)]));
    return static_cast<int>(std::ranges::min_element(all) - all.begin());
  }

 private:
  static std::size_t first_of(Head head) { return kClassOffsets[static_cast<std::size_t>(head)]; }

  // A long book has many symbols, so a cost is kept as its square root, in a byte.
  static constexpr float kRootScale = 52;
  std::array<std::uint8_t, kLogitCount> roots_ = {};
};

struct Reading {
  std::vector<bool> joined;         // For each staff, as in System.
  std::vector<StripFrame> frames;   // For each staff, if it was cut from a page.
  std::vector<std::string> labels;  // The name before each staff, if words were read.
  int sheet = 0;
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

  // In pixels of the ink, with `sheet` for a page.
  Region box_of(const Symbol& symbol) const;
  Region box_of(int staff, float left, float right) const;  // From the top line to the bottom one.

 private:
  // Each note or rest keeps its links to those near enough on its right.
  struct Band {
    int rank = 0;   // From the left.
    int first = 0;  // In `links_`, where the one with itself is.
  };
  std::vector<Band> bands_;
  std::vector<std::array<std::int8_t, kLinkCount>> links_;  // In eighths.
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
