#include "layout/frames.h"

#include "symbols/vocabulary.h"

namespace primavista {
namespace {

// Pixel centres are whole numbers in the layout, and pixel edges are in a region.
void take_in(Region& region, float x, float y) { region = united(region, {0, x + 0.5F, y + 0.5F, x + 0.5F, y + 0.5F}); }

}  // namespace

Region united(const Region& a, const Region& b) {
  if (a.page < 0 || b.page < 0) return a.page < 0 ? b : a;
  return {a.page, std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

Region box_of(const Bar& bar) {
  Region region;
  for (const StaffBar& staff : bar.staves) region = united(region, staff.region);
  return region;
}

Region box_of(const StaffCurve& staff) {
  Region region;
  for (const float x : {staff.left, staff.centre().x, staff.right}) {
    const StaffCurve::Knot knot = staff.at(x);
    for (const float line : {-2.F, 2.F}) take_in(region, x, knot.y + line * knot.space);
  }
  return region;
}

Region StripFrame::in_ink(const Region& cells) const {
  Region region;
  for (const float x : {cells.left, (cells.left + cells.right) / 2, cells.right}) {
    const int index = std::clamp(static_cast<int>(x / spacing), 0, count_of(columns) - 2);
    const Column &a = columns[index], &b = columns[index + 1];
    const float share = x / spacing - static_cast<float>(index);
    for (const float row : {cells.top, cells.bottom}) {
      const float down = row * kCellPx - kMiddleLinePx;
      take_in(region, std::lerp(a.x, b.x, share) + down * a.right_step,
              std::lerp(a.y, b.y, share) + down * a.down_step);
    }
  }
  region.page = cells.page;
  return region;
}

Region InkFrame::in_image(const Region& ink) const {
  const auto scale = static_cast<float>(reduction), shift = static_cast<float>(left);
  Region box = {page, (ink.left + shift) * scale, ink.top * scale, (ink.right + shift) * scale, ink.bottom * scale};
  const auto wide = static_cast<float>(width), high = static_cast<float>(height);
  for (int turn = turns; turn > 0; --turn) {
    const float across = turn % 2 == 1 ? high : wide;
    box = {page, box.top, across - box.right, box.bottom, across - box.left};
  }
  Region region;
  for (const auto& [x, y] :
       {place(box.left, box.top), place(box.right, box.top), place(box.left, box.bottom), place(box.right, box.bottom)})
    region = united(region, {page, x, y, x, y});
  return region;
}

}  // namespace primavista
