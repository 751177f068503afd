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

// The slope along which thin lines carry on from piece to piece. Each distance asked covers one staff space of
// rise, or less, so that no line is taken for its neighbour.
float page_slope(const Grid<float>& pieces, int width, float space) {
  const int half = std::max(1, nearest(space / 2));
  Grid<float> lines(pieces.width, pieces.height);
  for (int piece = 0; piece < pieces.height; ++piece) {
    const float* ink = pieces.row(piece);
    for (int y = half; y < pieces.width - half; ++y)
      lines.at(y, piece) = std::max(0.F, ink[y] - std::max(ink[y - half], ink[y + half]));
  }
  float slope = 0;
  for (const int apart : {2, 8}) {
    const auto run = static_cast<float>(apart * width);
    const int reach = std::max(1, nearest(std::min(kSteepestSlope * run, 0.45F * space))), guess = nearest(slope * run);
    float best = 0;
    for (int rise = guess - reach; rise <= guess + reach; ++rise) {
      float agreement = 0;
      const int first = std::max(0, -rise), last = std::min(lines.width, lines.width - rise);
      for (int piece = 0; piece + apart < lines.height && first < last; piece += 2) {
        agreement += std::transform_reduce(lines.row(piece) + first, lines.row(piece) + last,
                                           lines.row(piece + apart) + first + rise, 0.F);
      }
      if (agreement > best) std::tie(best, slope) = std::pair(agreement, static_cast<float>(rise) / run);
    }
  }
  return slope;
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
  Slices slices{{pieces.width, pieces.height / kPiecesPerSlice},
                width * kPiecesPerSlice,
                page_slope(pieces, width, page.space_px)};
  // Smoothing lets a line be found a little off its place.
  const int radius = std::max(1, nearest(page.space_px / 9));
  for (int piece = 0; piece < slices.ink.height * kPiecesPerSlice; ++piece) {
    const int rise = nearest(slices.slope * static_cast<float>((piece % kPiecesPerSlice - 1) * width));
    float* target = slices.ink.row(piece / kPiecesPerSlice);
    for (int tap = -radius; tap <= radius; ++tap) {
      const float weight = static_cast<float>(radius + 1 - std::abs(tap)) /
                           static_cast<float>((radius + 1) * (radius + 1) * kPiecesPerSlice);
      const int shift = rise + tap, end = std::min(pieces.width, pieces.width - shift);
      const float* source = pieces.row(piece);
      for (int y = std::max(0, -shift); y < end; ++y) target[y] += weight * source[y + shift];
    }
  }
  return slices;
}

}  // namespace primavista
