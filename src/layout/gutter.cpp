#include "layout/gutter.h"

#include "base/numbers.h"

namespace primavista {
namespace {

bool is_ruled_at(const InkPage& page, const StaffCurve& staff, float x) {
  constexpr float kLeastContrast = 25;
  if (x < staff.left || x > staff.right) return false;
  const StaffCurve::Knot knot = staff.at(x);
  int lines = 0;
  for (const float line : {-2.F, -1.F, 0.F, 1.F, 2.F}) {
    const float y = knot.y + line * knot.space, near = 0.15F * knot.space, half = knot.space / 2;
    lines += std::max({page.at(x, y - near), page.at(x, y), page.at(x, y + near)}) -
                 std::max(page.at(x, y - half), page.at(x, y + half)) >
             kLeastContrast;
  }
  return lines >= 3;
}

}  // namespace

std::optional<Gutter> find_gutter(const InkPage& page, const std::vector<StaffCurve>& staves) {
  constexpr int kLeastGap = 4, kLeastPage = 30, kEdge = 4;  // In staff spaces.
  if (staves.size() < 2) return std::nullopt;
  std::vector<int> counts(static_cast<std::size_t>(static_cast<float>(page.ink.width) / page.space_px));
  for (int i = 0; i < count_of(counts); ++i) {
    for (const StaffCurve& staff : staves) counts[i] += is_ruled_at(page, staff, static_cast<float>(i) * page.space_px);
  }
  // One staff alone may have a gap, as before a coda. Among many, the grain of a fold may pass for a staff or two.
  const int most = std::ranges::max(counts), stray = most / 8;
  if (most < 2) return std::nullopt;
  int first = -1, last = -1, gap = 0, gap_start = 0;
  for (int i = 0; i < count_of(counts); ++i) {
    if (counts[i] <= stray) continue;
    if (first < 0) first = last = i;
    if (i - last > gap) std::tie(gap, gap_start) = std::pair(i - last, last);
    last = i;
  }
  const int left = gap_start - first, right = last - gap_start - gap;
  const Gutter gutter = {nearest(static_cast<float>(2 * gap_start + gap) * page.space_px / 2),
                         first < kEdge && 2 * left < right, last >= count_of(counts) - kEdge && 2 * right < left};
  const bool two_pages = std::min(left, right) >= kLeastPage && 3 * std::min(left, right) > std::max(left, right);
  if (gap <= kLeastGap || !(two_pages || gutter.left_cut_off || gutter.right_cut_off)) return std::nullopt;
  return gutter;
}

}  // namespace primavista
