#include "layout/overlay.h"

#include "base/numbers.h"

namespace primavista {

Picture draw_layout(const InkPage& page, const Layout& layout) {
  Picture picture(page.ink.width, page.ink.height);
  std::ranges::transform(page.ink.values, picture.values.begin(), [](std::uint8_t ink) {
    const auto grey = static_cast<std::uint8_t>(255 - ink);
    return Colour{grey, grey, grey};
  });
  const auto tint = [&](int x, float top, float bottom, Colour colour) {
    if (x < 0 || x >= picture.width) return;
    for (int y = std::max(0, nearest(top)); y <= std::min(picture.height - 1, nearest(bottom)); ++y) {
      for (int c = 0; c < 3; ++c) picture.at(x, y)[c] = (3 * picture.at(x, y)[c] + 2 * colour[c]) / 5;
    }
  };
  const auto shade = [&](const StaffCurve& staff, Colour colour) {
    for (int x = nearest(staff.left); x <= nearest(staff.right); ++x) {
      const StaffCurve::Knot knot = staff.at(static_cast<float>(x));
      tint(x, knot.y - 2 * knot.space, knot.y + 2 * knot.space, colour);
    }
  };
  for (const StaffCurve& staff : layout.asides) shade(staff, {255, 220, 0});
  for (int index = 0; index < count_of(layout.systems); ++index) {
    const System& system = layout.systems[index];
    for (int s = 0; s < count_of(system.staves); ++s) {
      const StaffCurve& staff = system.staves[s];
      shade(staff, index % 2 == 0 ? Colour{255, 0, 0} : Colour{0, 90, 255});
      for (int x = 0; system.joined[s] && x < nearest(3 * page.space_px); ++x) {
        tint(nearest(staff.left) + x, staff.at(staff.left).y, system.staves[s + 1].at(staff.left).y, {0, 255, 0});
      }
    }
  }
  return picture;
}

Picture side_by_side(const Picture& left, const Picture& right) {
  Picture both(left.width + right.width, std::max(left.height, right.height));
  for (int y = 0; y < left.height; ++y) std::copy_n(left.row(y), left.width, both.row(y));
  for (int y = 0; y < right.height; ++y) std::copy_n(right.row(y), right.width, both.row(y) + left.width);
  return both;
}

}  // namespace primavista
