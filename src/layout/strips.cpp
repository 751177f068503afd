#include "layout/strips.h"

#include "symbols/vocabulary.h"

namespace primavista {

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

  using Column = StripFrame::Column;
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
  for (int y = 0; y < kStripHeightPx; ++y) {
    const float above = static_cast<float>(y) + 0.5F - kMiddleLinePx - spread, below = above + 2 * spread;
    const auto sample = [&](const Column& column, float rows) {
      return page.at(column.x + column.right_step * rows, column.y + column.down_step * rows);
    };
    const Column* column = columns.data();
    for (int x = 0; x < width; ++x, column += 2) {
      const float sum =
          sample(column[0], above) + sample(column[1], above) + sample(column[0], below) + sample(column[1], below);
      strip.ink.at(x, y) = static_cast<std::uint8_t>(sum / 4);
    }
  }
  return strip;
}

}  // namespace primavista
