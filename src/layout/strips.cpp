#include "layout/strips.h"

#include "symbols/vocabulary.h"

namespace primavista {

Strip cut_strip(const InkPage& page, const System& system, int staff) {
  constexpr float kMargin = 2.5F;
  // A system's x runs along its staves, so that notes on one upright line share it.
  float slope = 0, space = 0, left = 1e9F, right = -1e9F;
  for (const StaffCurve& each : system.staves) {
    slope += each.slope() / static_cast<float>(system.staves.size());
    space = std::max(space, each.centre().space);
  }
  for (const StaffCurve& each : system.staves) {
    left = std::min(left, each.left + slope * each.at(each.left).y - kMargin * space);
    right = std::max(right, each.right + slope * each.at(each.right).y + kMargin * space);
  }
  const StaffCurve& curve = system.staves[staff];
  const float own_space = curve.centre().space, step = own_space / kSpacePx;
  const int width = (nearest((right - left) / step) / kStripWidthStepPx + 1) * kStripWidthStepPx;
  Strip strip{{width, kStripHeightPx}, own_space / space};

  // Each pixel is the mean of two by two samples, drawn closer together when the page has few pixels to spare.
  const float spread = std::clamp((step - 0.8F) / 2.4F / step, 0.F, 0.25F);
  std::vector<StaffCurve::Knot> columns;
  for (int x = 0; x < 2 * width; ++x) {
    const int pixel = x / 2;
    const float along = left + step * (static_cast<float>(pixel) + 0.5F + (x % 2 == 0 ? -spread : spread));
    columns.push_back(curve.at(along - slope * curve.at(along - slope * curve.centre().y).y));
  }
  for (int y = 0; y < kStripHeightPx; ++y) {
    const float middle = static_cast<float>(y) + 0.5F - kMiddleLinePx;
    const auto sample = [&](const StaffCurve::Knot& column, float offset) {
      const float down = (middle + offset) * column.space / kSpacePx;
      return page.at(column.x - slope * down, column.y + down);
    };
    const StaffCurve::Knot* column = columns.data();
    for (int x = 0; x < width; ++x, column += 2) {
      const float sum = sample(column[0], -spread) + sample(column[1], -spread) + sample(column[0], spread) +
                        sample(column[1], spread);
      strip.ink.at(x, y) = static_cast<std::uint8_t>(sum / 4);
    }
  }
  return strip;
}

}  // namespace primavista
