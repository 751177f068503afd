#include "symbols/lettering.h"

#include "symbols/tokens.h"

namespace primavista {

static_assert(kCapitals.back() == U'Ž');

std::vector<std::uint8_t> line_cells(const Image& line) {
  std::vector<std::uint8_t> cells(line.values.size());
  const int frames = line.width / kFrameWidth;
  for (int y = 0; y < kLineHeight; ++y) {
    std::uint8_t* cell = &cells[y / kLineCellHeight * frames * kLineChannels + y % kLineCellHeight * kFrameWidth];
    for (int x = 0; x < line.width; x += kFrameWidth, cell += kLineChannels)
      std::copy_n(line.row(y) + x, kFrameWidth, cell);
  }
  return cells;
}

std::vector<float> line_angles(int tokens) {
  constexpr int kPairs = kHeadWidth / 2;
  std::vector<float> angles(static_cast<std::size_t>(tokens) * kHeadWidth);
  for (int pair = 0; pair < kPairs; ++pair) {
    const float pace = std::pow(0.005F, static_cast<float>(pair) / kPairs);
    for (int token = 0; token < tokens; ++token) {
      angles[token * kHeadWidth + pair] = -pace * static_cast<float>(token);
      angles[token * kHeadWidth + kPairs + pair] = pace * static_cast<float>(token);
    }
  }
  return angles;
}

std::vector<float> line_bias(std::span<const int> crops) {
  constexpr float kReach = 26;  // In tokens: about ten letters.
  const int tokens = count_of(crops);
  std::vector<float> bias(crops.size() * crops.size());
  for (int i = 0; i < tokens; ++i) {
    for (int j = 0; j < tokens; ++j) {
      const float distance = static_cast<float>(i - j) / kReach;
      bias[i * tokens + j] = crops[i] == crops[j] ? -distance * distance : kOtherCropBias;
    }
  }
  return bias;
}

}  // namespace primavista
