#include "layout/uprights.h"

#include <numeric>

#include "base/numbers.h"

namespace primavista {
namespace {

struct Speck {
  float x = 0;
  float down = 0;  // From the system's middle.
  float ink = 0;
};

// The lean along which the ink between `left` and `right` piles up most sharply.
float lean_between(const InkPage& page, const System& system, float left, float right) {
  constexpr float kMostLean = 0.16F, kLeastGain = 1.03F;
  const StaffCurve &top = system.staves.front(), &bottom = system.staves.back();
  const float step = std::max(1.F, top.centre().space / 7);
  const auto middle_at = [&](float x) { return (top.at(x).y + bottom.at(x).y) / 2; };
  const float middle = middle_at((left + right) / 2);
  std::vector<Speck> specks;
  for (const StaffCurve& staff : system.staves) {
    for (int column = 0; static_cast<float>(column) * step < right - left; ++column) {
      const StaffCurve::Knot knot = staff.at(left + static_cast<float>(column) * step);
      for (int space = -4; space < 4; ++space) {
        // Only what is thin counts, between the staff lines.
        const float y = knot.y + (static_cast<float>(space) + 0.5F) * knot.space, centre = page.at(knot.x, y);
        if (centre < 60) continue;
        const float ink = centre - std::max(page.at(knot.x - 2.5F * step, y), page.at(knot.x + 2.5F * step, y));
        if (ink > 30) specks.push_back({knot.x - left, y - middle, ink});
      }
    }
  }
  const float height = bottom.centre().y - top.centre().y + 8 * top.centre().space;
  std::vector<float> piles(nearest((right - left + 2 * height) / step) + 4);
  const auto sharpness = [&](float lean) {
    std::ranges::fill(piles, 0.F);
    for (const Speck& speck : specks) {
      const float at =
          std::clamp((speck.x - lean * speck.down + height) / step, 0.F, static_cast<float>(piles.size() - 3));
      const auto pile = static_cast<std::size_t>(at);
      const float late = at - static_cast<float>(pile);
      piles[pile] += speck.ink * (1 - late);
      piles[pile + 1] += speck.ink;
      piles[pile + 2] += speck.ink * late;
    }
    return std::inner_product(piles.begin(), piles.end(), piles.begin(), 0.F);
  };
  const float square = (middle_at(left) - middle_at(right)) / (right - left),
              pace = std::max(0.004F, 1.5F * step / height);
  float lean = square, best = kLeastGain * sharpness(square);
  for (int i = -nearest(kMostLean / pace); i <= nearest(kMostLean / pace); ++i) {
    const float candidate = square + static_cast<float>(i) * pace;
    if (const float value = sharpness(candidate); value > best) std::tie(best, lean) = std::pair(value, candidate);
  }
  return lean;
}

}  // namespace

Uprights find_uprights(const InkPage& page, const System& system) {
  const StaffCurve& staff = system.staves.front();
  const float middle = (staff.left + staff.right) / 2, half = middle - staff.left;
  if (half < 8 * page.space_px) return {middle, -staff.slope(), 0};
  const float left = lean_between(page, system, staff.left, middle),
              right = lean_between(page, system, middle, staff.right);
  return {middle, (left + right) / 2, (right - left) / half};
}

}  // namespace primavista
