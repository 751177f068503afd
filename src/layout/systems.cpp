#include "layout/systems.h"

#include <cmath>
#include <tuple>

#include "base/numbers.h"
#include "layout/braces.h"

namespace primavista {
namespace {

constexpr float kInk = 70;
constexpr float kMostSkew = 0.1F;

// Whether ink runs down from one staff to the other at their left ends, as a line, a bracket or a brace.
bool tied_at_left(const InkPage& page, const StaffCurve& upper, const StaffCurve& lower, float reach) {
  const float space = upper.centre().space;
  const bool level = std::abs(upper.left - lower.left) < 4 * space;
  const float left = (level ? std::min(upper.left, lower.left) : std::max(upper.left, lower.left)) - reach * space;
  const float right = std::max(upper.left, lower.left) + space;
  const int top = nearest(upper.at(right).y + 2.3F * space), bottom = nearest(lower.at(right).y - 2.3F * space);
  // The least paper that any path down the gap must cross; wandering costs a little too.
  std::vector<float> crossed(nearest(right - left) + 2), next(crossed.size());
  for (int y = top; y < bottom; ++y) {
    for (std::size_t i = 0; i < crossed.size(); ++i) {
      const float aside = std::min(crossed[i > 0 ? i - 1 : i], crossed[std::min(i + 1, crossed.size() - 1)]);
      // A line stands out from both sides; the shadow of a book's spine does not.
      const auto ink = [&](float offset) {
        return page.at(std::max(0.F, left + static_cast<float>(i) + offset * space), static_cast<float>(y));
      };
      const auto beside = [&](float side) { return std::min({ink(0.7F * side), ink(1.1F * side), ink(1.5F * side)}); };
      const bool line = ink(0) - (ink(-0.7F) + ink(0.7F)) / 2 >= 0.7F * kInk &&
                        ink(0) - std::max(beside(-1), beside(1)) >= 0.35F * kInk;
      next[i] = std::min(crossed[i], aside + 0.1F) + (line ? 0.F : 1.F);
    }
    std::swap(crossed, next);
  }
  return std::ranges::min(crossed) < std::min(0.2F * static_cast<float>(bottom - top), 3.5F * space);
}

// How many straight lines run from the top of one staff to the bottom of the other, past their signatures.
// `skew` is how far they lean from square to the staves.
int joined_barlines(const InkPage& page, const StaffCurve& upper, const StaffCurve& lower, float skew) {
  constexpr int kSamples = 60;
  const float space = upper.centre().space, near = std::max(1.F, 0.1F * space);
  const float first = std::max(upper.left, lower.left) + 5 * space,
              last = std::min(upper.right, lower.right) + space / 2;
  int count = 0;
  for (int step = 0; first + static_cast<float>(step) * near < last; ++step) {
    const float x = first + static_cast<float>(step) * near;
    const float top = upper.at(x).y - 1.8F * space, height = lower.at(x).y + 1.8F * space - top;
    int gaps = 0;
    for (int i = 0; i <= kSamples && gaps <= kSamples / 10; ++i) {
      const float down = height * static_cast<float>(i) / kSamples, along = x + down * (skew - upper.slope());
      gaps += std::max({page.at(along - near, top + down), page.at(along, top + down),
                        page.at(along + near, top + down)}) < kInk;
    }
    if (gaps > kSamples / 10) continue;
    ++count;
    step += nearest(3 * space / near);
  }
  return count;
}

StaffCurve moved_down(StaffCurve staff, float spaces) {
  for (StaffCurve::Knot& knot : staff.knots) knot.y += spaces * knot.space;
  return staff;
}

// Whether lines run down the paper itself, on past the first staff and the last, where they would pass for barlines.
bool is_streaked(const InkPage& page, const StaffCurve& first, const StaffCurve& last) {
  const auto crossed = [&](const StaffCurve& upper, const StaffCurve& lower) {
    return joined_barlines(page, upper, lower, upper.slope()) > 0 || joined_barlines(page, upper, lower, 0) > 0;
  };
  return crossed(moved_down(first, -5), first) && crossed(last, moved_down(last, 5));
}

// How many spaces before the staves a tie may be looked for without meeting the line of a margin.
float reach_of_ties(const InkPage& page, const StaffCurve& first, const StaffCurve& last) {
  for (const float reach : {3.F, 1.2F, 0.4F}) {
    if (!tied_at_left(page, moved_down(first, -8), first, reach) ||
        !tied_at_left(page, last, moved_down(last, 8), reach))
      return reach;
  }
  return 3;
}

float width_of(const StaffCurve& staff) { return staff.right - staff.left; }

// An ossia is much shorter than the staves beside it. A footnote is small too, or a lone staff among systems.
std::vector<bool> find_asides(const InkPage& page, const std::vector<StaffCurve>& staves,
                              const std::vector<bool>& tied) {
  const float widest = width_of(std::ranges::max(staves, {}, width_of));
  const bool ensemble = 3 * std::ranges::count(tied, true) >= count_of(staves);
  // Tablature may have set the page's spacing.
  const float largest =
      std::ranges::max(staves, {}, [](const StaffCurve& s) { return s.centre().space; }).centre().space;
  std::vector<bool> asides;
  for (std::size_t i = 0; i < staves.size(); ++i) {
    const bool above = i > 0 && tied[i - 1], below = tied[i];
    const float width = width_of(staves[i]),
                beside = std::max(above ? width_of(staves[i - 1]) : 0, below ? width_of(staves[i + 1]) : 0);
    const bool small = staves[i].centre().space < 0.87F * std::min(page.space_px, largest);
    asides.push_back(above || below ? (width < 0.6F * beside && small) || (small && width < 0.5F * widest)
                                    : (small && ensemble) || (width < 0.5F * widest && (small || ensemble)));
  }
  return asides;
}

}  // namespace

Layout group_staves(const InkPage& page, const std::vector<StaffCurve>& found) {
  Layout layout;
  std::vector<StaffCurve> staves;
  for (const StaffCurve& staff : found) (staff.omitted ? layout.asides : staves).push_back(staff);
  if (staves.empty()) return layout;
  const bool streaked = is_streaked(page, staves.front(), staves.back());
  const float reach = reach_of_ties(page, staves.front(), staves.back());
  const auto link = [&](const StaffCurve& upper, const StaffCurve& lower) {
    int barlines = joined_barlines(page, upper, lower, 0);
    const float pace = 0.3F * page.space_px / (lower.centre().y - upper.centre().y + 4 * page.space_px);
    for (int i = 1; barlines == 0 && pace > 0 && static_cast<float>(i) * pace < kMostSkew; ++i) {
      for (const int side : {-i, i}) {
        const int count = joined_barlines(page, upper, lower, static_cast<float>(side) * pace);
        if (count >= 2) barlines = count;
      }
    }
    const bool tied = (barlines >= 2 && !streaked) || tied_at_left(page, upper, lower, reach);
    return std::pair(tied, tied && barlines >= 1 && !streaked);
  };
  std::vector<bool> tied(staves.size()), joined(staves.size());
  for (std::size_t i = 0; i + 1 < staves.size(); ++i) {
    const auto [is_tied, is_joined] = link(staves[i], staves[i + 1]);
    tied[i] = is_tied;
    joined[i] = is_joined;
  }
  const std::vector<bool> asides = find_asides(page, staves, tied);
  for (std::size_t i = 0; i < staves.size(); ++i) {
    if (asides[i]) {
      layout.asides.emplace_back(staves[i]).omitted = Omission::Kind::aside;
      continue;
    }
    bool continues = i > 0 && tied[i - 1], runs_through = i > 0 && joined[i - 1];
    if (i > 0 && asides[i - 1]) {
      // The staff before this one is no longer its neighbour.
      std::tie(continues, runs_through) =
          layout.systems.empty() ? std::pair(false, false) : link(layout.systems.back().staves.back(), staves[i]);
    }
    if (continues) layout.systems.back().joined.back() = runs_through;
    System& system = continues ? layout.systems.back() : layout.systems.emplace_back();
    system.staves.push_back(staves[i]);
    system.joined.push_back(false);
  }
  find_keyboards(page, layout.systems);
  return layout;
}

}  // namespace primavista
