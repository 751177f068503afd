#include "layout/staves.h"

#include <array>
#include <cmath>
#include <span>

#include "base/numbers.h"
#include "layout/slices.h"
#include "layout/staff_ends.h"

namespace primavista {
namespace {

using Knot = StaffCurve::Knot;

// Against the page's commonest spacing: cue staves are smaller, and perspective changes the rest.
constexpr std::array kSizes = {0.62F,  0.66F, 0.71F, 0.76F, 0.81F, 0.86F, 0.91F, 0.955F, 1.F,
                               1.045F, 1.1F,  1.16F, 1.23F, 1.31F, 1.4F,  1.5F,  1.6F};
constexpr float kBreakEven = 0.22F;  // A staff is followed through slices that fit at least this well, on average.
constexpr float kLeastRuled = 0.42F;
constexpr int kMostStaves = 80;

// How well five lines fit at each row of each slice, from 0 to 1, and at which spacing.
struct Fits {
  Grid<float> fit;
  Grid<float> space;
  float line_strength = 0;
};

Fits fit_combs(const Slices& slices, float space) {
  const int rows = slices.ink.width, margin = nearest(2 * space * kSizes.back()) + 1;
  Grid<float> lines(rows + 2 * margin, slices.ink.height);
  std::vector<float> strengths;
  for (int slice = 0; slice < lines.height; ++slice) {
    float* line = lines.row(slice) + margin;
    for (int y = 0; y < rows; ++y) line[y] = slices.line_at(slice, static_cast<float>(y), 0.9F * space);
    const int step = nearest(space);
    for (int y = 0; y < rows; ++y) {
      if (line[y] > 8 && line[y] >= line[y - 1] && line[y] > line[y + 1] &&
          std::min(line[y - step], line[y + step]) > line[y] / 3)
        strengths.push_back(line[y]);
    }
  }
  Fits fits{{rows, lines.height}, {rows, lines.height}, 255};
  if (strengths.empty()) return fits;
  std::ranges::nth_element(strengths, strengths.begin() + count_of(strengths) * 2 / 3);
  fits.line_strength = strengths[strengths.size() * 2 / 3];
  for (float& value : lines.values) value = std::min(1.F, value / (0.55F * fits.line_strength));
  for (int slice = 0; slice < lines.height; ++slice) {
    float *best = fits.fit.row(slice), *best_space = fits.space.row(slice);
    const float* line = lines.row(slice) + margin;
    for (const float size : kSizes) {
      const float spacing = size * space, prior = 1 - 0.3F * std::abs(size - 1);
      const int inner = nearest(spacing), outer = nearest(2 * spacing);
      for (int y = 0; y < rows; ++y) {
        const float a = line[y - outer], b = line[y - inner], c = line[y], d = line[y + inner], e = line[y + outer];
        const float fit =
            prior * ((a + b + c + d + e) / 10 + std::min(std::min(std::min(a, b), std::min(c, d)), e) / 2);
        best_space[y] = fit > best[y] ? spacing : best_space[y];
        best[y] = std::max(best[y], fit);
      }
    }
  }
  return fits;
}

// Finds the path across the slices that gathers the most fit, again and again.
class Tracker {
 public:
  Tracker(const Slices& slices, Fits& fits, float space)
      : slices_(slices),
        fits_(fits),
        space_(space),
        totals_(fits.fit.width, fits.fit.height),

        reach_(std::max(1, nearest(0.3F * space))) {}

  // Each slice's row, from the last slice of the path backward. Empty when no path is worth following.
  std::vector<std::pair<int, int>> best_path() {
    for (int slice = 0; slice < totals_.height; ++slice) advance(slice);
    const auto end = std::ranges::max_element(totals_.values);
    std::vector<std::pair<int, int>> path;
    if (end == totals_.values.end() || *end < 1.5F) return path;
    const auto index = static_cast<int>(end - totals_.values.begin());
    for (int slice = index / totals_.width, y = index % totals_.width; y >= 0; --slice) {
      path.emplace_back(slice, y);
      int from = -1;
      float best = 0;
      for (int step = -reach_; step <= reach_ && slice > 0; ++step) {
        const int row = y - rise_at(slice, y) + step;
        if (row < 0 || row >= totals_.width) continue;
        const float total = totals_.at(row, slice - 1) - bend_cost(step);
        if (total > best) std::tie(best, from) = std::pair(total, row);
      }
      y = from;
    }
    return path;
  }

  void forbid(int slice, float y, float reach) {
    for (int row = std::max(0, nearest(y - reach)); row < std::min(totals_.width, nearest(y + reach) + 1); ++row)
      fits_.fit.at(row, slice) = -100;
  }

 private:
  int rise_at(int slice, int y) const {
    return nearest(slices_.slope_at(slice, y) * static_cast<float>(slices_.width_px));
  }
  float bend_cost(int step) const { return 6 * static_cast<float>(step * step) / (space_ * space_); }

  void advance(int slice) {
    float* total = totals_.row(slice);
    const int rows = totals_.width;
    std::fill_n(total, rows, 0.F);
    for (int top = 0; top < rows && slice > 0; top += slices_.band_px) {
      const float* before = totals_.row(slice - 1);
      const int rise = rise_at(slice, top);
      for (int step = -reach_; step <= reach_; ++step) {
        const int shift = step - rise, end = std::min({top + slices_.band_px, rows, rows - shift});
        const float cost = bend_cost(step);
        for (int y = std::max(top, -shift); y < end; ++y) total[y] = std::max(total[y], before[y + shift] - cost);
      }
    }
    const float* fit = fits_.fit.row(slice);
    for (int y = 0; y < rows; ++y) total[y] += fit[y] - kBreakEven;
  }

  const Slices& slices_;
  Fits& fits_;
  float space_;
  Grid<float> totals_;
  int reach_;
};

// Replaces a member of each knot by a straight line fitted to the knots around it.
void smooth(std::vector<Knot>& knots, float Knot::* member, float reach) {
  const std::vector<Knot> raw = knots;
  for (Knot& knot : knots) {
    double w = 0, wx = 0, wxx = 1e-9, wv = 0, wxv = 0;
    for (const Knot& other : raw) {
      const double x = (other.x - knot.x) / reach,
                   weight = (std::pow(other.weight, 3) + 1e-4) / (1 + x * x * x * x * x * x);
      w += weight;
      wx += weight * x;
      wxx += weight * x * x;
      wv += weight * (other.*member);
      wxv += weight * x * (other.*member);
    }
    knot.*member = static_cast<float>((wv * wxx - wx * wxv) / (w * wxx - wx * wx));
  }
}

// Moves each knot to where the five lines are strongest, to a fraction of a pixel.
void refine(std::vector<Knot>& knots, const Slices& slices) {
  for (Knot& knot : knots) {
    const int slice = static_cast<int>(knot.x) / slices.width_px;
    const Knot start = knot;
    float best = 0;
    for (int i = -5; i <= 5; ++i) {
      for (int j = -5; j <= 5; ++j) {
        const float y = start.y + 0.04F * start.space * static_cast<float>(i),
                    space = start.space * (1 + 0.012F * static_cast<float>(j));
        float strength = 0;
        for (const float line : {-2.F, -1.F, 0.F, 1.F, 2.F}) strength += slices.line_at(slice, y + line * space, space);
        if (strength > best) std::tie(best, knot.y, knot.space) = std::tuple(strength, y, space);
      }
    }
  }
}

void settle(StaffCurve& staff, const Slices& slices) {
  const auto slice_width = static_cast<float>(slices.width_px);
  for (int round = 0; round < 2; ++round) {
    smooth(staff.knots, &Knot::y, 2 * slice_width);
    smooth(staff.knots, &Knot::space, 8 * slice_width);
    if (round == 0) refine(staff.knots, slices);
  }
}

// Pieces of one staff, which dense music or a gap has parted, become one again.
void join_pieces(std::vector<StaffCurve>& staves) {
  std::ranges::sort(staves, {}, &StaffCurve::left);
  for (std::size_t i = 0; i < staves.size(); ++i) {
    for (std::size_t j = i + 1; j < staves.size(); ++j) {
      StaffCurve &a = staves[i], &b = staves[j];
      const float x = (a.knots.back().x + b.knots.front().x) / 2;
      const Knot from = a.at(x), to = b.at(x);
      if (a.omitted != b.omitted || a.knots.back().x >= b.knots.front().x ||
          std::abs(from.y - to.y) > 0.7F * from.space || std::abs(from.space / to.space - 1) > 0.12F)
        continue;
      a.knots.insert(a.knots.end(), b.knots.begin(), b.knots.end());
      a.right = std::max(a.right, b.right);
      staves.erase(staves.begin() + static_cast<std::ptrdiff_t>(j--));
    }
  }
}

// Text and runs of ledger lines fit now and then; a staff fits clearly in many slices, at one spacing.
bool is_staff(const std::vector<Knot>& knots) {
  std::vector<float> spaces;
  for (const Knot& knot : knots) {
    if (knot.weight > 0.55F) spaces.push_back(knot.space);
  }
  if (spaces.size() < 3 || spaces.size() * 5 < knots.size()) return false;
  std::ranges::sort(spaces);
  return spaces[spaces.size() * 3 / 4] < 1.2F * spaces[spaces.size() / 4];
}

// The shares of a staff's length in which thin lines are plainly seen, each going on sideways.
// Text, textures and a page on its side can fit a comb on average, but not point by point.
struct Ruling {
  static constexpr int kMiddle = 5;
  std::array<float, 2 * kMiddle + 1> lines = {};  // Its own five, and three more on each side.
  float staff = 0;                                // At least four of the five.

  // Of the lines around the middle one. Ledger lines have gaps, and do not count.
  int line_count() const {
    const float least = std::max(0.4F, 0.85F * std::ranges::min(std::span(lines).subspan(kMiddle - 1, 3)));
    int count = 3;
    for (const int side : {-1, 1}) {
      for (int i = 2; i <= kMiddle && lines[kMiddle + side * i] > (i == 2 ? 0.12F : least); ++i) ++count;
    }
    return count;
  }
};

Ruling ruling_of(const InkPage& page, const StaffCurve& staff, float line_strength) {
  constexpr int kColumns = 200;
  Ruling ruling;
  for (int column = 0; column < kColumns; ++column) {
    const float x = std::lerp(staff.left, staff.right, static_cast<float>(column) / kColumns),
                space = staff.at(x).space;
    const std::array knots = {staff.at(x - 0.3F * space), staff.at(x), staff.at(x + 0.3F * space)};
    int own = 0;
    for (int line = -Ruling::kMiddle; line <= Ruling::kMiddle; ++line) {
      const bool seen = std::ranges::all_of(knots, [&](const Knot& knot) {
        const float y = knot.y + static_cast<float>(line) * space, near = 0.12F * space;
        const float ink = std::max({page.at(knot.x, y - near), page.at(knot.x, y), page.at(knot.x, y + near)});
        return ink > 0.4F * line_strength &&
               ink - std::min(page.at(knot.x, y - space / 2), page.at(knot.x, y + space / 2)) >
                   std::max(0.4F * line_strength, 0.4F * ink);
      });
      ruling.lines[Ruling::kMiddle + line] += seen ? 1.F / kColumns : 0;
      own += seen && std::abs(line) <= 2;
    }
    ruling.staff += own >= 4 ? 1.F / kColumns : 0;
  }
  return ruling;
}

// Fits the curve to its lines, and finds its ends from the knots that are at least so clear.
Ruling complete(StaffCurve& staff, const InkPage& page, const Slices& slices, float line_strength, float clarity) {
  settle(staff, slices);
  const auto clear = [&](const Knot& knot) { return knot.weight > clarity; };
  staff.left = find_end(page, staff, std::ranges::find_if(staff.knots, clear)->x, -1, line_strength);
  staff.right =
      find_end(page, staff, std::find_if(staff.knots.rbegin(), staff.knots.rend(), clear)->x, 1, line_strength);
  return ruling_of(page, staff, line_strength);
}

// What a path that is no staff may hold: the four lines of a bass's tablature, or the short examples of a footnote.
std::vector<StaffCurve> remains_of(const std::vector<Knot>& path, const InkPage& page, const Slices& slices,
                                   float line_strength) {
  constexpr float kFourLines = 0.28F, kClear = 0.5F;
  if (std::ranges::count_if(path, [](const Knot& knot) { return knot.weight > kFourLines; }) >= 6) {
    StaffCurve staff{path};
    const Ruling ruling = complete(staff, page, slices, line_strength, kFourLines);
    staff.omitted = Omission::Kind::tablature;
    if (ruling.staff > kLeastRuled && ruling.line_count() == 4) return {staff};
  }
  std::vector<StaffCurve> scraps;
  for (auto first = path.begin(), end = first; first != path.end(); first = end == first ? ++end : end) {
    end = std::find_if(first, path.end(), [](const Knot& knot) { return knot.weight <= kClear; });
    if (end - first < 2) continue;
    StaffCurve scrap{{first, end}, 0, 0, Omission::Kind::aside};
    const Ruling ruling = complete(scrap, page, slices, line_strength, kClear);
    if (ruling.staff > kLeastRuled && ruling.line_count() == 5) scraps.push_back(std::move(scrap));
  }
  return scraps;
}

bool lies_within(const StaffCurve& candidate, std::span<const StaffCurve> staves, float spaces) {
  const Knot centre = candidate.centre();
  return std::ranges::any_of(staves, [&](const StaffCurve& staff) {
    return centre.x > staff.left - centre.space && centre.x < staff.right + centre.space &&
           std::abs(staff.at(centre.x).y - centre.y) < spaces * centre.space;
  });
}

// A long run of high or low notes has ledger lines enough to pass for a staff. It lies against its own, longer one.
bool is_ledger_run(const StaffCurve& candidate, const std::vector<StaffCurve>& staves) {
  const Knot centre = candidate.centre();
  return std::ranges::any_of(staves, [&](const StaffCurve& staff) {
    return centre.x > staff.left && centre.x < staff.right &&
           std::abs(staff.at(centre.x).y - centre.y) < 8.5F * centre.space &&
           candidate.left > staff.left + 5 * centre.space && centre.space > 0.87F * staff.at(centre.x).space;
  });
}

std::vector<StaffCurve> trace_staves(const InkPage& page, const Slices& slices, Fits fits) {
  Tracker tracker(slices, fits, page.space_px);
  std::vector<StaffCurve> staves, remains;
  for (int attempt = 0; attempt < 2 * kMostStaves; ++attempt) {
    const std::vector<std::pair<int, int>> path = tracker.best_path();
    if (path.empty()) break;
    StaffCurve staff;
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
      const auto [slice, y] = *step;
      const float fit = fits.fit.at(y, slice);
      staff.knots.push_back(
          {slices.centre_x(slice), static_cast<float>(y), fit > 0 ? fits.space.at(y, slice) : page.space_px, fit});
      tracker.forbid(slice, static_cast<float>(y), page.space_px / 2);
    }
    const std::vector<Knot> knots = staff.knots;
    const Ruling ruling = is_staff(knots) ? complete(staff, page, slices, fits.line_strength, 0.4F) : Ruling();
    if (ruling.staff < kLeastRuled) {
      std::ranges::move(remains_of(knots, page, slices, fits.line_strength), std::back_inserter(remains));
      continue;
    }
    if (is_ledger_run(staff, staves)) continue;
    // More lines than seven are those of writing paper.
    if (ruling.line_count() == 6 || ruling.line_count() == 7) staff.omitted = Omission::Kind::tablature;
    for (const auto& [slice, y] : path)
      tracker.forbid(slice, static_cast<float>(y), (staff.omitted ? 4.5F : 5.5F) * staff.centre().space);
    staves.push_back(std::move(staff));
  }
  join_pieces(staves);
  for (StaffCurve& staff : staves) {
    for (const float direction : {-1.F, 1.F}) follow_bend(page, staff, direction, fits.line_strength);
  }
  // Two pieces of one staff may each have been followed along the other.
  std::ranges::stable_sort(staves, {}, [](const StaffCurve& staff) { return staff.left - staff.right; });
  for (int i = count_of(staves) - 1; i > 0; --i) {
    if (lies_within(staves[i], std::span(staves).first(i), 2.5F)) staves.erase(staves.begin() + i);
  }
  for (StaffCurve& rest : remains) {
    if (!lies_within(rest, staves, 5) && !is_ledger_run(rest, staves)) staves.push_back(std::move(rest));
  }
  std::ranges::sort(staves, {},
                    [&](const StaffCurve& staff) { return staff.centre().y - slices.slope * staff.centre().x; });
  return staves;
}

float length_of(const std::vector<StaffCurve>& staves) {
  float length = 0;
  for (const StaffCurve& staff : staves) length += staff.omitted ? 0 : staff.right - staff.left;
  return length;
}

}  // namespace

Knot StaffCurve::at(float x) const {
  const auto after = std::clamp(std::ranges::upper_bound(knots, x, {}, &Knot::x), knots.begin() + 1, knots.end() - 1);
  const Knot &a = after[-1], &b = *after;
  const float t = (x - a.x) / (b.x - a.x), inside = std::clamp(t, 0.F, 1.F);
  // The last two knots tell the slope for a short way; farther out, the whole staff tells it better.
  const float near = std::clamp(t, -1.F, 2.F);
  return {x, a.y + near * (b.y - a.y) + (t - near) * (b.x - a.x) * slope(), a.space + inside * (b.space - a.space),
          a.weight};
}

std::vector<StaffCurve> find_staves(const InkPage& page) {
  constexpr float kFaint = 32, kDarkened = 100;
  const Slices slices = slice_page(page);
  Fits fits = fit_combs(slices, page.space_px);
  const float strength = fits.line_strength;
  std::vector<StaffCurve> staves = trace_staves(page, slices, std::move(fits));
  const auto is_whole = [&](const StaffCurve& staff) {
    return !staff.omitted && (staff.right - staff.left) * static_cast<float>(staves.size()) > 0.92F * length_of(staves);
  };
  if (strength >= kFaint || (staves.size() > 2 && std::ranges::all_of(staves, is_whole))) return staves;
  // A pen's strokes drown pale ruled lines, unless those are made nearly as dark. But what is pale may be no staff.
  InkPage darkened = page;
  const int gain = nearest(256 * kDarkened / strength);
  for (std::uint8_t& value : darkened.ink.values) value = std::min(255, value * gain >> 8);
  const Slices dark_slices = slice_page(darkened);
  std::vector<StaffCurve> others = trace_staves(darkened, dark_slices, fit_combs(dark_slices, page.space_px));
  return std::move(length_of(others) > 1.02F * length_of(staves) ? others : staves);
}

}  // namespace primavista
