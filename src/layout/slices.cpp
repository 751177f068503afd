#include "layout/slices.h"

#include <cmath>
#include <numeric>

#include "base/numbers.h"

namespace primavista {
namespace {

constexpr int kPiecesPerSlice = 3;
constexpr float kSteepestSlope = 0.2F;

// The mean ink of each row, in pieces one staff space wide.
Grid<float> pieces_of(const InkPage& page, int width) {
  Grid<float> pieces(page.ink.height, page.ink.width / width);
  for (int y = 0; y < page.ink.height; ++y) {
    const std::uint8_t* pixel = page.ink.row(y);
    for (int piece = 0; piece < pieces.height; ++piece, pixel += width) {
      pieces.at(y, piece) = static_cast<float>(std::accumulate(pixel, pixel + width, 0)) / static_cast<float>(width);
    }
  }
  return pieces;
}

// How well thin lines carry on from each piece to the next but one: [band][piece][rise + reach].
// The reach is under half a staff space, so that no line is taken for its neighbour.
std::vector<Grid<float>> agreements_of(const Grid<float>& pieces, float space, int band_px, int reach) {
  constexpr float kPlainLine = 30;  // Darker counts for no more, or beams would outvote thin staff lines.
  const int half = std::max(1, nearest(space / 2));
  Grid<float> lines(pieces.width + 2 * reach, pieces.height);
  for (int piece = 0; piece < pieces.height; ++piece) {
    const float* ink = pieces.row(piece);
    float* line = lines.row(piece) + reach;
    for (int y = half; y < pieces.width - half; ++y)
      line[y] = std::clamp(ink[y] - std::max(ink[y - half], ink[y + half]), 0.F, kPlainLine);
  }
  std::vector<Grid<float>> bands;
  for (int top = 0; top < pieces.width; top += band_px) {
    Grid<float>& band = bands.emplace_back(2 * reach + 1, pieces.height);
    for (int piece = 0; piece + 2 < pieces.height; ++piece) {
      float* sums = band.row(piece + 1);
      for (int y = top; y < std::min(top + band_px, pieces.width); ++y) {
        const float line = lines.at(y + reach, piece), *next = &lines.at(y, piece + 2);
        for (int rise = 0; rise <= 2 * reach && line > 0; ++rise) sums[rise] += line * next[rise];
      }
    }
  }
  return bands;
}

// The rise, to a fraction of a pixel, at which the agreements peak.
float best_rise(const std::vector<float>& sums) {
  const auto peak = std::ranges::max_element(sums);
  if (*peak <= 0) return 0;
  const auto level = sums.begin() + count_of(sums) / 2;
  const auto rise = static_cast<float>(peak - level);
  if (peak == sums.begin() || peak + 1 == sums.end()) return rise;
  return rise + (peak[1] - peak[-1]) / (2 * std::max(1e-6F, 2 * *peak - peak[1] - peak[-1]));
}

// The page's slope, and each band's in each slice, which leans on its neighbours' and a little on the page's.
void find_slopes(const Grid<float>& pieces, int width, float space, Slices& slices) {
  constexpr int kPiecesAround = 7;
  const int reach = std::max(1, nearest(2 * kSteepestSlope * space));
  const std::vector<Grid<float>> bands = agreements_of(pieces, space, slices.band_px, reach);
  const auto add = [&](std::vector<float>& sums, int band, int piece, float weight) {
    for (int rise = 0; rise < count_of(sums); ++rise) sums[rise] += weight * bands[band].at(rise, piece);
  };
  std::vector<float> page(2 * reach + 1);
  for (int band = 0; band < count_of(bands); ++band) {
    for (int piece = 0; piece < pieces.height; ++piece)
      add(page, band, piece, 2.F / static_cast<float>(count_of(bands) * pieces.height));
  }
  slices.slope = best_rise(page) / static_cast<float>(2 * width);
  slices.slopes = {count_of(bands), slices.ink.height};
  for (int slice = 0; slice < slices.ink.height; ++slice) {
    const int centre = slice * kPiecesPerSlice + 1;
    for (int band = 0; band < count_of(bands); ++band) {
      std::vector<float> sums = page;
      for (int near = std::max(0, band - 1); near < std::min(band + 2, count_of(bands)); ++near) {
        for (int piece = std::max(0, centre - kPiecesAround);
             piece < std::min(centre + kPiecesAround + 1, pieces.height); ++piece) {
          add(sums, near, piece, 1 - static_cast<float>(std::abs(piece - centre)) / (kPiecesAround + 1));
        }
      }
      slices.slopes.at(band, slice) = best_rise(sums) / static_cast<float>(2 * width);
    }
  }
}

}  // namespace

float Slices::line_at(int slice, float y, float space) const {
  const auto at = [&](float row) {
    if (!(row >= 0 && row < static_cast<float>(ink.width - 1))) return 0.F;
    const float* values = &ink.at(static_cast<int>(row), slice);
    return values[0] + (row - static_cast<float>(static_cast<int>(row))) * (values[1] - values[0]);
  };
  const float above = at(y - space / 2), below = at(y + space / 2);
  return std::max(0.F, at(y) - 0.7F * std::max(above, below) - 0.3F * std::min(above, below));
}

Slices slice_page(const InkPage& page) {
  const int width = std::max(1, nearest(page.space_px));
  const Grid<float> pieces = pieces_of(page, width);
  Slices slices{{pieces.width, pieces.height / kPiecesPerSlice}, width * kPiecesPerSlice, 6 * width, {}};
  find_slopes(pieces, width, page.space_px, slices);
  // Smoothing lets a line be found a little off its place.
  const int radius = std::max(1, nearest(page.space_px / 9));
  for (int piece = 0; piece < slices.ink.height * kPiecesPerSlice; ++piece) {
    const int slice = piece / kPiecesPerSlice;
    const float* source = pieces.row(piece);
    float* target = slices.ink.row(slice);
    for (int top = 0; top < pieces.width; top += slices.band_px) {
      const int rise = nearest(slices.slope_at(slice, top) * static_cast<float>((piece % kPiecesPerSlice - 1) * width));
      for (int tap = -radius; tap <= radius; ++tap) {
        const float weight = static_cast<float>(radius + 1 - std::abs(tap)) /
                             static_cast<float>((radius + 1) * (radius + 1) * kPiecesPerSlice);
        const int shift = rise + tap, end = std::min({top + slices.band_px, pieces.width, pieces.width - shift});
        for (int y = std::max(top, -shift); y < end; ++y) target[y] += weight * source[y + shift];
      }
    }
  }
  return slices;
}

}  // namespace primavista
