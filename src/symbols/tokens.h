// The inputs of the two networks. The trainer and the reader share this.
#pragma once

#include <span>
#include <vector>

#include "primavista/image.h"
#include "symbols/vocabulary.h"

namespace primavista {

// The spotter's feature maps, each half as fine as the one before.
inline constexpr int kLevelCount = 3;
inline constexpr std::array<int, kLevelCount> kLevelChannels = {48, 96, 128};
inline constexpr std::array<int, kLevelCount> kLevelTaps = {3, 3, 2};

inline constexpr int kAttentionHeads = 6;
inline constexpr int kHeadWidth = 32;

// A symbol's family and row, one-hot.
inline constexpr int kIdentityWidth = kRows + kFamilyCount;

// The width of a token: its features from each level, then its identity.
inline constexpr int kTokenWidth = [] {
  int width = kIdentityWidth;
  for (int level = 0; level < kLevelCount; ++level) width += kLevelChannels[level] * kLevelTaps[level];
  return width;
}();

// The spotter's input, [row][column][kCellChannels]: each cell's pixels, then a code for its row.
// `strip` holds ink, from 0 to 255.
inline constexpr int kCellChannels = 32;
std::vector<std::uint8_t> cells_of(const Image& strip);

// The local maxima in one strip's logits [family][row][column], strongest first. They include doubtful
// ones, for the transformer to reject.
std::vector<Spot> find_spots(std::span<const float> heat, int staff, int most);

// The cell of a level's map, as row * width + column, that a spot takes one of its feature vectors from.
// `columns` is the width of the finest map.
int tap_cell(const Spot& spot, int level, int tap, int columns);

// The transformer's view of where symbols are.
struct Placement {
  std::vector<float> identity;  // [token][kIdentityWidth]
  std::vector<float> angles;    // [token][kHeadWidth]: rotary position codes; the first half is negated.
  std::vector<float> places;    // [token][2]
};
struct Geometry : Placement {
  // [token][token]: less the squared distance between places. It fades attention, so systems may be any size.
  std::vector<float> bias;
};

// Tokens past the last spot are padding, which nothing attends to.
Placement placement_of(std::span<const Spot> spots, int tokens);
Geometry geometry_of(std::span<const Spot> spots, int tokens);

// Whether a link between two symbols is trained, and so means anything.
bool link_applies(Link link, const Spot& a, const Spot& b);

}  // namespace primavista
