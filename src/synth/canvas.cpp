#include "synth/canvas.h"

namespace primavista {

void Canvas::fill(std::span<const Point> contour, float ink) {
  for (std::size_t i = 0; i < contour.size(); ++i)
    add_edge(contour[i], contour[i + 1 < contour.size() ? i + 1 : 0], ink);
}

// Everything under a rightward edge gains ink, and everything under a leftward one loses it.
void Canvas::add_edge(Point from, Point to, float ink) {
  if (from.x > to.x) {
    std::swap(from, to);
    ink = -ink;
  }
  const float left = std::max(from.x, 0.F), right = std::min(to.x, static_cast<float>(steps_.width));
  if (!(left < right)) return;
  const float slope = (to.y - from.y) / (to.x - from.x), floor = static_cast<float>(steps_.height - 2);
  for (int x = static_cast<int>(left); static_cast<float>(x) < right; ++x) {
    const float a = std::max(left, static_cast<float>(x)), b = std::min(right, static_cast<float>(x + 1));
    const float ya = from.y + slope * (a - from.x), yb = from.y + slope * (b - from.x);
    const int pieces = 1 + static_cast<int>(std::min(std::abs(yb - ya) * 1.5F, floor));
    const float share = ink * (b - a) / static_cast<float>(pieces), rise = (yb - ya) / static_cast<float>(pieces);
    for (int i = 0; i < pieces; ++i) {
      const float y = std::clamp(ya + rise * (static_cast<float>(i) + 0.5F), 0.F, floor);
      const int row = static_cast<int>(y);
      const float late = share * (y - static_cast<float>(row));
      steps_.at(x, row) += share - late;
      steps_.at(x, row + 1) += late;
    }
  }
}

Grid<float> Canvas::finish() && {
  Grid<float> ink = std::move(steps_);
  ink.height -= 2;
  std::vector<float> sums(ink.width);
  for (int y = 0; y < ink.height; ++y) {
    float* row = ink.row(y);
    for (std::size_t x = 0; x < sums.size(); ++x) {
      sums[x] += row[x];
      row[x] = std::min(std::abs(sums[x]), 1.F);
    }
  }
  ink.values.resize(sums.size() * ink.height);
  return ink;
}

}  // namespace primavista
