// What the networks should say about a sample. Nothing here needs LibTorch.
#pragma once

#include <span>
#include <vector>

#include "symbols/tokens.h"
#include "synth/stock.h"

namespace primavista {

inline constexpr int kSampleColumns = 128;
inline constexpr int kBundleStrips = 4;

// Whole systems, with kBundleStrips staves in all, which the transformer takes as one sequence.
struct Bundle {
  std::vector<std::uint8_t> cells;  // [strip], as from cells_of().
  std::vector<float> heat;          // [strip][family][row][column]
  std::vector<Label> labels;
  // The number that each strip's spots have for their staff. Those of different systems are far apart,
  // which keeps attention within a system.
  std::vector<int> staves;
};

Bundle draw_bundle(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, std::uint64_t seed);

// The transformer's tokens, each with its truth: what the spotter found, ghosts included, and some of what it
// missed, for which Head::real is unset.
std::vector<Label> match_spots(const Bundle& bundle, std::span<const float> heat_logits);

}  // namespace primavista
