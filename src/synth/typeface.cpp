#include "synth/typeface.h"

namespace primavista {

float area_of(const Contour& contour) {
  float twice = 0;
  for (std::size_t i = 0; i < contour.size(); ++i) {
    const Point a = contour[i] - contour[0], b = contour[(i + 1) % contour.size()] - contour[0];
    twice += a.x * b.y - b.x * a.y;
  }
  return twice / 2;
}

Box box_of(const Outline& outline) {
  Box box;
  for (const Contour& contour : outline) {
    for (const Point point : contour) box.add(point);
  }
  return box;
}

void wind(Outline& outline) {
  float area = 0;
  for (const Contour& contour : outline) area += area_of(contour);
  if (area >= 0) return;
  for (Contour& contour : outline) std::ranges::reverse(contour);
}

}  // namespace primavista
