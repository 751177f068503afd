// What the networks should say about a sample. Nothing here needs LibTorch.
#pragma once

#include <span>
#include <vector>

#include "symbols/tokens.h"
#include "synth/sample.h"
#include "synth/stock.h"
#include "train/tally.h"

namespace primavista {

inline constexpr int kSampleColumns = 128;
inline constexpr int kBundleStrips = 4;

// Whole systems, with kBundleStrips staves in all, which the transformer takes as one sequence.
struct Bundle {
  std::vector<std::uint8_t> cells;  // [strip], as from cells_of().
  std::vector<std::uint8_t> heat;   // [strip][family][row][column], from 0 to 255.
  std::vector<Label> labels;
  // The number that each strip's spots have for their staff. Those of different systems are far apart,
  // which keeps attention within a system.
  std::vector<int> staves;

  int strip_of(const Spot& spot) const {
    return static_cast<int>(std::ranges::find(staves, spot.staff) - staves.begin());
  }
};

// Given `specimens`, which are whole systems, half of the samples are cut from them.
Bundle draw_bundle(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, std::uint64_t seed,
                   std::span<const Sample> specimens = {});

// The transformer's tokens, each with its truth: what the spotter found, ghosts included, and some of what it
// missed, for which Head::real is unset. The logits are in sixteenths, as the exported spotter gives them.
std::vector<Label> match_spots(const Bundle& bundle, std::span<const std::int8_t> heat_logits);

// The right answers about one sequence, padded to `length` tokens, and how much each counts.
struct Answers {
  std::vector<std::int64_t> classes;  // [token][head], among a token's logits.
  std::vector<float> class_weights;
  std::vector<std::int64_t> pairs;  // Among the logits [link][token][token].
  std::vector<float> pair_weights;  // Negative where the two are not linked.
};
Answers answers_for(const std::vector<Label>& tokens, int length);

// `logits` is [token][kLogitCount].
void count_errors(const Bundle& bundle, const std::vector<Label>& tokens, std::span<const float> logits, Tally& tally);

}  // namespace primavista
