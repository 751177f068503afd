#include "symbols/tokens.h"

#include <cmath>

namespace primavista {

std::vector<std::uint8_t> cells_of(const Image& strip) {
  const int columns = strip.width / kCellPx;
  std::vector<std::uint8_t> cells(static_cast<std::size_t>(kRows) * columns * kCellChannels);
  auto cell = cells.begin();
  for (int row = 0; row < kRows; ++row) {
    const int up = kMiddleRow - row, away = std::abs(up);
    const auto flag = [](bool set) { return set ? 128 : 0; };
    const std::array<int, kCellChannels - kCellPx * kCellPx> code = {
        std::max(0, 14 * up), std::max(0, -14 * up), flag(away <= 4), flag(away % 2 == 0),
        flag(away <= 8),      flag(away <= 12),      flag(up > 0)};
    for (int column = 0; column < columns; ++column) {
      for (int y = 0; y < kCellPx; ++y)
        cell = std::copy_n(&strip.at(column * kCellPx, row * kCellPx + y), kCellPx, cell);
      cell = std::ranges::copy(code, cell).out;
    }
  }
  return cells;
}

std::vector<Spot> find_spots(std::span<const float> heat, int staff, int most) {
  constexpr float kLeastLogit = -1.6F;  // A heat of 0.17.
  const int columns = count_of(heat) / (kFamilyCount * kRows);
  std::vector<std::pair<float, Spot>> peaks;
  for (int family = 0; family < kFamilyCount; ++family) {
    const auto at = [&](int row, int column) {
      const bool inside = row >= 0 && row < kRows && column >= 0 && column < columns;
      return inside ? heat[(family * kRows + row) * columns + column] : -30.F;
    };
    for (int row = 0; row < kRows; ++row) {
      const float* line = &heat[static_cast<std::size_t>(family * kRows + row) * columns];
      for (int column = 0; column < columns; ++column) {
        const float logit = line[column];
        if (logit <= kLeastLogit) continue;
        bool peak = true;
        for (int i = 0; i < 9 && peak; ++i) {
          const float other = at(row + i / 3 - 1, column + i % 3 - 1);
          peak = i < 4 ? logit > other : logit >= other;
        }
        if (!peak) continue;
        const float left = sigmoid(at(row, column - 1)), right = sigmoid(at(row, column + 1));
        const float x = static_cast<float>(column) + 0.5F + (right - left) / (left + sigmoid(logit) + right);
        peaks.emplace_back(logit, Spot{static_cast<Family>(family), static_cast<std::uint8_t>(staff),
                                       static_cast<std::int16_t>(row), x});
      }
    }
  }
  std::ranges::stable_sort(peaks, std::greater(), &std::pair<float, Spot>::first);
  std::vector<Spot> spots(std::min(most, count_of(peaks)));
  for (int i = 0; i < count_of(spots); ++i) spots[i] = peaks[i].second;
  return spots;
}

int tap_cell(const Spot& spot, int level, int tap, int columns) {
  // In cells, to the right and toward the stem's end: the symbol, its dots and accidental, its beams and marks.
  struct Offset {
    int right, along;
  };
  constexpr std::array<std::array<Offset, 3>, kLevelCount> kOffsets = {{
      {{{0, 0}, {3, 0}, {-3, 0}}},
      {{{0, 0}, {0, 6}, {0, -3}}},
      {{{0, 0}, {0, 7}}},
  }};
  const Offset offset = kOffsets[level][tap];
  const int down = spot.family == Family::stem_down ? offset.along : -offset.along;
  const int row = std::clamp(spot.row + down, 0, kRows - 1);
  const int column = std::clamp(spot.column() + offset.right, 0, columns - 1);
  return (row >> level) * (columns >> level) + (column >> level);
}

Placement placement_of(std::span<const Spot> spots, int tokens) {
  // Radians per cell across the page, per row, and per staff.
  constexpr std::array kAcross = {1.1F, 0.66F, 0.4F, 0.24F, 0.14F, 0.08F, 0.04F, 0.02F, 0.008F};
  constexpr std::array kDown = {1.F, 0.35F, 0.1F};
  constexpr std::array kStaves = {1.3F, 0.5F};
  const auto size = static_cast<std::size_t>(tokens);
  Placement placement{std::vector<float>(size * kIdentityWidth), std::vector<float>(size * kHeadWidth),
                      std::vector<float>(size * 2, -100)};
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const Spot& spot = spots[i];
    placement.identity[i * kIdentityWidth + spot.row] = 1;
    placement.identity[i * kIdentityWidth + kRows + static_cast<int>(spot.family)] = 1;
    std::size_t slot = i * kHeadWidth;
    const auto rotate = [&](const auto& rates, float position) {
      for (const float rate : rates) {
        placement.angles[slot + kHeadWidth / 2] = rate * position;
        placement.angles[slot++] = -rate * position;
      }
    };
    rotate(kAcross, spot.x);
    rotate(kDown, spot.row);
    rotate(kStaves, spot.staff);
    placement.places[2 * i] = spot.x / 40;
    placement.places[2 * i + 1] = std::sqrt(0.3F) * static_cast<float>(spot.staff);
  }
  return placement;
}

Geometry geometry_of(std::span<const Spot> spots, int tokens) {
  const auto size = static_cast<std::size_t>(tokens);
  Geometry geometry{placement_of(spots, tokens), std::vector<float>(size * size)};
  const std::vector<float>& places = geometry.places;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const float across = places[2 * i] - places[2 * j], down = places[2 * i + 1] - places[2 * j + 1];
      geometry.bias[i * size + j] = -across * across - down * down;
    }
  }
  return geometry;
}

bool link_applies(Link link, const Spot& a, const Spot& b) {
  constexpr std::array<float, kLinkCount> kReach = {10, 6, 24, 32};
  constexpr std::array kStaffReach = {3, 1, 1, 1};
  const auto index = static_cast<std::size_t>(link);
  return is_timed(a.family) && is_timed(b.family) && std::abs(a.x - b.x) <= kReach[index] &&
         std::abs(a.staff - b.staff) <= kStaffReach[index];
}

}  // namespace primavista
