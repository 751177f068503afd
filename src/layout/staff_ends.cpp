#include "layout/staff_ends.h"

#include <cmath>
#include <tuple>

namespace primavista {
namespace {

using Knot = StaffCurve::Knot;

// How much of five straight lines is seen between two knots, from 0 to 1.
float share_seen(const InkPage& page, const Knot& from, const Knot& to, float line_strength) {
  constexpr int kSamples = 8;
  float seen = 0;
  for (int i = 1; i <= kSamples; ++i) {
    const float share = static_cast<float>(i) / kSamples, x = std::lerp(from.x, to.x, share);
    for (const float line : {-2.F, -1.F, 0.F, 1.F, 2.F}) {
      const float y = std::lerp(from.y, to.y, share) + line * from.space;
      const float contrast = page.at(x, y) - (page.at(x, y - from.space / 2) + page.at(x, y + from.space / 2)) / 2;
      seen += std::clamp(contrast / line_strength, 0.F, 1.F);
    }
  }
  return seen / (5 * kSamples);
}

}  // namespace

float find_end(const InkPage& page, const StaffCurve& staff, float x, float direction, float line_strength) {
  float end = x;
  while (std::abs(x - end) < 1.2F * page.space_px) {
    const Knot knot = staff.at(x);
    int lines = 0, spaces = 0;
    for (const float line : {-2.F, -1.F, 0.F, 1.F, 2.F}) {
      const float y = knot.y + line * knot.space, near = 0.13F * knot.space;
      lines += std::max({page.at(x, y - near), page.at(x, y), page.at(x, y + near)}) > 0.5F * line_strength;
      spaces += page.at(x, y + knot.space / 2) > 0.5F * line_strength;
    }
    // Solid ink may be a barline, or the dark edge of a scan: it counts only if it touches the lines.
    if (lines >= 4 && (spaces < 3 || std::abs(x - end) < 1.5F)) end = x;
    x += direction;
  }
  return end;
}

void follow_bend(const InkPage& page, StaffCurve& staff, float direction, float line_strength) {
  constexpr float kLeastSeen = 0.42F, kSteepest = 0.8F;
  float& end = direction < 0 ? staff.left : staff.right;
  const float space = staff.at(end).space, step = 2 * space * direction;
  std::vector<Knot> knots = {staff.at(end - 2 * step)};
  float slope = (knots[0].y - staff.at(knots[0].x - step).y) / step;
  while (std::abs(slope) < kSteepest) {
    const Knot from = knots.back();
    Knot best = {from.x + step, from.y, space, 0};
    for (int turn = -8; turn <= 8; ++turn) {
      Knot to = {best.x, from.y + step * (slope + 0.02F * static_cast<float>(turn)), space};
      to.weight = share_seen(page, from, to, line_strength);
      if (to.weight > best.weight) best = to;
    }
    if (best.weight < kLeastSeen) break;
    slope = (best.y - from.y) / step;
    knots.push_back(best);
  }
  if ((knots.back().x - end) * direction < 1.5F * space) return;
  std::erase_if(staff.knots, [&](const Knot& knot) { return (knot.x - knots[0].x) * direction > -space; });
  staff.knots.insert(staff.knots.end(), knots.begin(), knots.end());
  std::ranges::sort(staff.knots, {}, &Knot::x);
  end = find_end(page, staff, knots.back().x - step / 2, direction, line_strength);
}

}  // namespace primavista
