#include "layout/ink.h"

#include <array>
#include <cmath>
#include <numeric>

#include "base/numbers.h"

namespace primavista {
namespace {

constexpr int kLeastSpacePx = 4, kMostSpacePx = 200, kBinsPerPx = 4;
constexpr float kWorkingSpacePx = 14;  // Pages are reduced by whole steps while their staff space stays above this.

// The paper's brightness in square blocks. A block that is all ink takes that of its neighbours.
Grid<float> paper_levels(const Image& image, int block) {
  Grid<float> levels((image.width + block - 1) / block, (image.height + block - 1) / block);
  const int step = std::max(1, block / 10);
  std::vector<std::uint8_t> samples;
  for (int row = 0; row < levels.height; ++row) {
    for (int column = 0; column < levels.width; ++column) {
      samples.clear();
      for (int y = row * block; y < std::min(image.height, (row + 1) * block); y += step) {
        for (int x = column * block; x < std::min(image.width, (column + 1) * block); x += step)
          samples.push_back(image.at(x, y));
      }
      const auto bright = samples.begin() + count_of(samples) * 3 / 4;
      std::ranges::nth_element(samples, bright);
      levels.at(column, row) = std::max<float>(*bright, 1);
    }
  }
  // A closing: the brightest nearby, then the darkest of those. It fills holes and keeps the edges of shadows.
  for (const float sign : {1.F, -1.F}) {
    const Grid<float> before = levels;
    for (int row = 0; row < levels.height; ++row) {
      for (int column = 0; column < levels.width; ++column) {
        for (int i = 0; i < 9; ++i) {
          const float other = before.at(std::clamp(column + i % 3 - 1, 0, levels.width - 1),
                                        std::clamp(row + i / 3 - 1, 0, levels.height - 1));
          levels.at(column, row) = sign * std::max(sign * levels.at(column, row), sign * other);
        }
      }
    }
  }
  return levels;
}

Image darkness_of(const Image& image) {
  const int block = std::max(16, std::max(image.width, image.height) / 80);
  const Grid<float> levels = paper_levels(image, block);
  const auto between = [&](int pixel, int blocks) {
    const float at = std::clamp((static_cast<float>(pixel) + 0.5F) / static_cast<float>(block) - 0.5F, 0.F,
                                static_cast<float>(blocks - 1));
    return std::tuple(static_cast<int>(at), std::min(static_cast<int>(at) + 1, blocks - 1), at - std::floor(at));
  };
  Grid<float> gains(image.width, levels.height);
  for (int x = 0; x < image.width; ++x) {
    const auto [left, right, share] = between(x, levels.width);
    for (int row = 0; row < levels.height; ++row)
      gains.at(x, row) = 255 / std::lerp(levels.at(left, row), levels.at(right, row), share);
  }
  Image darkness(image.width, image.height);
  const int width = image.width;
  for (int y = 0; y < image.height; ++y) {
    const auto [above, below, share] = between(y, levels.height);
    const float *upper = gains.row(above), *lower = gains.row(below), down = share;
    const std::uint8_t* grey = image.row(y);
    std::uint8_t* dark = darkness.row(y);
    for (int x = 0; x < width; ++x) {
      const auto light = static_cast<int>(static_cast<float>(grey[x] + 1) * (upper[x] + down * (lower[x] - upper[x])));
      dark[x] = static_cast<std::uint8_t>(255 - std::min(light, 255));
    }
  }
  return darkness;
}

// How dark solid ink is: the upper part of what Otsu's threshold takes for ink.
int ink_level(const Image& darkness) {
  std::array<double, 256> counts = {};
  for (std::size_t i = 0; i < darkness.values.size(); i += 7) ++counts[darkness.values[i]];
  double total = 0, sum = 0;
  for (int level = 0; level < 256; ++level) {
    total += counts[level];
    sum += level * counts[level];
  }
  double below = 0, below_sum = 0, best = 0, ink = 0;
  for (int level = 0; level < 255; ++level) {
    below += counts[level];
    below_sum += level * counts[level];
    const double spread = std::pow(sum * below - below_sum * total, 2) / std::max(below * (total - below), 1.0);
    if (spread > best) std::tie(best, ink) = std::pair(spread, total - below);
  }
  int level = 255;
  double passed = counts[level];
  while (level > 0 && passed < ink / 5) passed += counts[--level];
  return std::max(level, 40);
}

// The distance with the most votes, and how many, among those well away from `taken`.
std::pair<float, float> peak_of(const std::vector<float>& votes, float taken) {
  float best = 0, space = 0;
  for (int bin = kLeastSpacePx * kBinsPerPx; bin < kMostSpacePx * kBinsPerPx; ++bin) {
    if (std::abs(static_cast<float>(bin) / kBinsPerPx - taken) < 0.25F * taken) continue;
    float weight = 0, moment = 0;
    for (int other = bin - 1 - bin / 25; other <= std::min(bin + 1 + bin / 25, count_of(votes) - 1); ++other) {
      weight += votes[other];
      moment += votes[other] * static_cast<float>(other);
    }
    if (weight > best) std::tie(best, space) = std::pair(weight, moment / weight / kBinsPerPx);
  }
  return {space, best};
}

// Votes for each distance that comes three times running between thin dark lines in one column.
std::pair<float, float> common_spacings(const Image& image, const Image& darkness, int level) {
  constexpr int kAcross = 3;
  std::vector<float> votes(static_cast<std::size_t>(kMostSpacePx + 2) * kBinsPerPx);
  const int swing = kAcross * std::max(12, level / 7);
  for (int x = 0; x + kAcross <= darkness.width; x += std::max(kAcross, darkness.width / 160)) {
    std::vector<float> lines;
    int low = 0, high = 0, first = 0, last = 0;
    bool rising = false;
    for (int y = 0; y < darkness.height; ++y) {
      const int value = std::accumulate(&darkness.at(x, y), &darkness.at(x, y) + kAcross, 0);
      low = std::min(low, value);
      if (rising ? value > high : value > low + swing) std::tie(rising, high, first) = std::tuple(true, value, y);
      if (rising && value == high) last = y;
      if (!rising || value > high - swing) continue;
      lines.push_back(static_cast<float>(first + last) / 2);
      std::tie(rising, low) = std::pair(false, value);
    }
    for (std::size_t i = 0; i + 3 < lines.size(); ++i) {
      const float space = (lines[i + 3] - lines[i]) / 3;
      const float uneven =
          std::max(std::abs(lines[i + 1] - lines[i] - space), std::abs(lines[i + 3] - lines[i + 2] - space));
      // Stripes and writing paper go on evenly, where a staff stops.
      const auto goes_on = [&](std::size_t first) {
        return first + 4 < lines.size() && std::abs(lines[first + 4] - lines[first] - 4 * space) < 0.3F * space;
      };
      const float share = (i >= 4 && goes_on(i - 4)) || goes_on(i + 3) ? 0.05F : 1;
      // Paper is brighter than the table under it.
      const float light = static_cast<float>(image.at(x, nearest(lines[i] + space / 2))) / 255;
      // Weighting by length keeps paper grain and halftone from outvoting the staves.
      if (space >= kLeastSpacePx && space < kMostSpacePx && uneven <= 0.5F + 0.1F * space)
        votes[nearest(space * kBinsPerPx)] += share * space * light * light * light;
    }
  }
  const auto [space, weight] = peak_of(votes, 0);
  const auto [rival, rival_weight] = peak_of(votes, space);
  return {space, 12 * rival_weight > weight ? rival : 0};
}

Image reduce(const Image& image, int factor) {
  Image reduced(image.width / factor, image.height / factor);
  std::vector<int> sums(image.width);
  for (int y = 0; y < reduced.height; ++y) {
    std::ranges::fill(sums, 0);
    for (int i = 0; i < factor; ++i)
      std::transform(sums.begin(), sums.end(), image.row(y * factor + i), sums.begin(), std::plus());
    auto sum = sums.begin();
    for (int x = 0; x < reduced.width; ++x, sum += factor)
      reduced.at(x, y) = std::accumulate(sum, sum + factor, 0) / (factor * factor);
  }
  return reduced;
}

}  // namespace

std::optional<InkPage> extract_ink(const Image& image, float given_space) {
  if (std::min(image.width, image.height) < 5 * kLeastSpacePx) return std::nullopt;
  InkPage page{darkness_of(image)};
  const int level = ink_level(page.ink);
  const auto [space, rival] = given_space > 0 ? std::pair(given_space, 0.F) : common_spacings(image, page.ink, level);
  page.rival_space_px = rival;
  if (space == 0) return std::nullopt;
  page.reduction = std::max(1, static_cast<int>(space / kWorkingSpacePx));
  page.space_px = space / static_cast<float>(page.reduction);
  if (page.reduction > 1) page.ink = reduce(page.ink, page.reduction);
  const int gain = 255 * 256 / level;
  for (std::uint8_t& value : page.ink.values) value = std::min(255, value * gain >> 8);
  return page;
}

}  // namespace primavista
