#include "synth/specimens.h"

#include "synth/degrade.h"

namespace primavista {

Sample crop_specimen(const Sample& system, int columns, int most_staves, Random& random) {
  const int staves = std::min(count_of(system.strips), most_staves),
            first = random.below(count_of(system.strips) - staves + 1);
  const float step = random.uniform(0.85, 1.18), slant = random.around(0.08),
              width = static_cast<float>(columns * kCellPx) * step;
  const float last = std::max(0.F, static_cast<float>(system.strips[first].width) - width);
  const float left =
      std::clamp(random.uniform(-0.2 * width, last + 0.2 * width), 0.F, last) - random.uniform(0, 2 * kCellPx);
  Wear wear;
  wear.spread = random.uniform(0, 1);
  wear.threshold = 0.5F + random.around(0.08);
  wear.contrast = random.uniform(1, 1.3);
  wear.ink = random.uniform(0.8, 1.15);
  wear.noise = random.uniform(0, 0.03);

  Sample sample;
  for (int staff = first; staff < first + staves; ++staff) {
    const Image& ink = system.strips[staff];
    const float drop = random.around(1), scale = 1 + random.around(0.03);
    Grid<float> drawing(2 * columns * kCellPx, 2 * kStripHeightPx);
    for (int y = 0; y < drawing.height; ++y) {
      const float down = (static_cast<float>(y) + 0.5F) / 2 - kMiddleLinePx;
      const int row = std::clamp(static_cast<int>(kMiddleLinePx + down * scale + drop), 0, ink.height - 1);
      for (int x = 0; x < drawing.width; ++x) {
        const float column = left + (static_cast<float>(x) + 0.5F) / 2 * step + slant * down;
        if (column >= 0 && column < static_cast<float>(ink.width))
          drawing.at(x, y) = static_cast<float>(ink.at(static_cast<int>(column), row)) / 255;
      }
    }
    sample.strips.push_back(degrade(drawing, wear, random));
    for (Label label : system.labels) {
      Spot& spot = label.spot;
      if (spot.staff != staff) continue;
      spot.staff = static_cast<std::uint8_t>(staff - first);
      spot.x = (spot.x - left / kCellPx - slant * static_cast<float>(spot.row - kMiddleRow)) / step;
      if (spot.x >= 0 && spot.column() < columns) sample.labels.push_back(label);
    }
  }
  return sample;
}

}  // namespace primavista
