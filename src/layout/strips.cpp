#include "layout/strips.h"

#include "symbols/vocabulary.h"

namespace primavista {
namespace {

using Column = StripFrame::Column;

// Fills kStripWidthStepPx columns of the strip, from two of `columns` each. Finding where the samples lie and mixing
// them are loops of their own, which compilers vectorise.
void sample(const InkPage& page, const Column* columns, float spread, int left, Image& strip) {
  constexpr int kCount = 2 * kStripWidthStepPx;
  const int stride = page.ink.width;
  const auto right_edge = static_cast<float>(stride - 1), bottom_edge = static_cast<float>(page.ink.height - 1);
  const std::uint8_t* ink = page.ink.values.data();
  std::array<float, kCount> xs = {}, ys = {}, rights = {}, downs = {}, shares_x = {}, shares_y = {}, weights = {};
  std::array<int, kCount> places = {}, uppers = {}, lowers = {};
  for (int i = 0; i < kCount; ++i)
    std::tie(xs[i], ys[i], rights[i], downs[i]) =
        std::tie(columns[i].x, columns[i].y, columns[i].right_step, columns[i].down_step);
  for (int row = 0; row < kStripHeightPx; ++row) {
    std::array<float, kCount> sums = {};
    for (const float offset : {-spread, spread}) {
      const float rows = static_cast<float>(row) + 0.5F - kMiddleLinePx + offset;
      for (int i = 0; i < kCount; ++i) {
        const float x = xs[i] + rights[i] * rows, y = ys[i] + downs[i] * rows;
        const bool inside = (x >= 0) & (y >= 0) & (x < right_edge) & (y < bottom_edge);
        const int across = static_cast<int>(inside ? x : 0), down = static_cast<int>(inside ? y : 0);
        places[i] = down * stride + across;
        shares_x[i] = x - static_cast<float>(across);
        shares_y[i] = y - static_cast<float>(down);
        weights[i] = inside ? 0.25F : 0;
      }
      for (int i = 0; i < kCount; ++i) {
        const std::uint8_t *upper = ink + places[i], *lower = upper + stride;
        uppers[i] = upper[0] | upper[1] << 8;
        lowers[i] = lower[0] | lower[1] << 8;
      }
      for (int i = 0; i < kCount; ++i) {
        const auto mix = [&](int two) {
          return static_cast<float>(two & 255) + shares_x[i] * static_cast<float>((two >> 8) - (two & 255));
        };
        sums[i] += weights[i] * (mix(uppers[i]) + shares_y[i] * (mix(lowers[i]) - mix(uppers[i])));
      }
    }
    std::uint8_t* pixels = &strip.at(left, row);
    for (std::size_t i = 0; i < kStripWidthStepPx; ++i)
      pixels[i] = static_cast<std::uint8_t>(sums[2 * i] + sums[2 * i + 1]);
  }
}

}  // namespace

Strip cut_strip(const InkPage& page, const System& system, const Uprights& uprights, int staff) {
  constexpr float kMargin = 2.5F;
  // A system's x is that of its top staff, carried down along the uprights.
  const StaffCurve &top = system.staves.front(), &curve = system.staves[staff];
  const auto slip = [&](const StaffCurve& to, float x) { return uprights.lean_at(x) * (to.at(x).y - top.at(x).y); };
  float space = 0, left = 1e9F, right = -1e9F;
  for (const StaffCurve& each : system.staves) space = std::max(space, each.centre().space);
  for (const StaffCurve& each : system.staves) {
    left = std::min(left, each.left - slip(each, each.left) - kMargin * space);
    right = std::max(right, each.right - slip(each, each.right) + kMargin * space);
  }
  const float own_space = curve.centre().space, step = own_space / kSpacePx;
  const int width = (nearest((right - left) / step) / kStripWidthStepPx + 1) * kStripWidthStepPx;
  Strip strip{{width, kStripHeightPx}, own_space / space};

  const auto column_at = [&](float x) {
    const float along = left + step * x, lean = uprights.lean_at(along);
    const StaffCurve::Knot knot = curve.at(along + slip(curve, along));
    const float down = knot.space / kSpacePx / (1 - lean * curve.slope());
    return Column{knot.x, knot.y, lean * down, down};
  };
  const auto in_cells = [&](float x) { return (x - slip(curve, x) - left) / space * kSpacePx / kCellPx; };
  strip.frame = {{}, strip.stretch * kStripWidthStepPx / kCellPx, in_cells(curve.left), in_cells(curve.right)};
  for (int x = 0; x <= width; x += kStripWidthStepPx) strip.frame.columns.push_back(column_at(static_cast<float>(x)));

  // Each pixel is the mean of two by two samples, drawn closer together when the page has few pixels to spare.
  const float spread = std::clamp((step - 0.8F) / 2.4F / step, 0.F, 0.25F);
  std::vector<Column> columns;
  for (int x = 0; x < width; ++x) {
    for (const float offset : {-spread, spread}) columns.push_back(column_at(static_cast<float>(x) + 0.5F + offset));
  }
  for (int x = 0; x < width; x += kStripWidthStepPx)
    sample(page, &columns[2 * static_cast<std::size_t>(x)], spread, x, strip.ink);
  return strip;
}

}  // namespace primavista
