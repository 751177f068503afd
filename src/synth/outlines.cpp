#include "synth/outlines.h"

#include <numbers>

namespace primavista {
namespace {

float area_of(const Contour& contour) {
  float twice = 0;
  for (std::size_t i = 0; i < contour.size(); ++i) {
    const Point a = contour[i] - contour[0], b = contour[(i + 1) % contour.size()] - contour[0];
    twice += a.x * b.y - b.x * a.y;
  }
  return twice / 2;
}

}  // namespace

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

void fit(Outline& outline, Point centre, Point size) {
  const Box box = box_of(outline);
  const Point scale = {size.x / std::max(box.size().x, 1e-3F), size.y / std::max(box.size().y, 1e-3F)};
  move_points(outline,
              [&](Point p) { return centre + Point{(p - box.centre()).x * scale.x, (p - box.centre()).y * scale.y}; });
}

void embolden(Outline& outline, float distance) {
  for (Contour& contour : outline) {
    const Contour before = contour;
    const std::size_t n = before.size();
    for (std::size_t i = 0; i < n; ++i) {
      const Point inward = (before[i] - before[(i + n - 1) % n]).normal() + (before[(i + 1) % n] - before[i]).normal();
      contour[i] = before[i] - inward * (distance / std::max(inward.length(), 1.F));
    }
  }
}

void deform(Outline& outline, float strength, Random& random) {
  const Box box = box_of(outline);
  const float reach = std::min(box.size().length(), 0.6F), pace = 4 / std::max(box.size().length(), 0.2F);
  const Point slant = {random.around(0.14 * strength), random.around(0.2 * strength)};
  const Point wave = Point{random.around(0.07), random.around(0.07)} * (strength * reach);
  const Point phase = {random.uniform(0, 7), random.uniform(0, 7)};
  move_points(outline, [&](Point p) {
    const Point arm = p - box.centre();
    return p + Point{slant.x * arm.y + wave.x * std::sin(pace * arm.y + phase.x),
                     slant.y * arm.x + wave.y * std::sin(pace * (arm.x + arm.y) + phase.y)};
  });
}

Contour oval(float major, float minor, float tilt, float squareness) {
  constexpr int kCorners = 20;
  const auto bulge = [&](float v) { return std::copysign(std::pow(std::abs(v), squareness), v); };
  Contour contour;
  for (int i = 0; i < kCorners; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / kCorners;
    const Point p = {major * bulge(std::cos(angle)), minor * bulge(std::sin(angle))};
    contour.push_back({p.x * std::cos(tilt) + p.y * std::sin(tilt), p.y * std::cos(tilt) - p.x * std::sin(tilt)});
  }
  return contour;
}

Contour disc(Point centre, float radius) {
  Contour contour = oval(radius, radius);
  for (Point& point : contour) point = point + centre;
  return contour;
}

}  // namespace primavista
