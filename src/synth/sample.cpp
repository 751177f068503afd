#include "synth/sample.h"

#include "synth/canvas.h"
#include "synth/clutter.h"
#include "synth/degrade.h"
#include "synth/habits.h"
#include "synth/pen.h"
#include "synth/spacing.h"

namespace primavista {
namespace {

constexpr float kDrawnSpacePx = 2 * kSpacePx;
constexpr double kHandwrittenShare = 0.33;
constexpr float kStripReach = 10;  // Spaces from the middle line, with a margin.

// Near enough to a sine, and far cheaper.
float wave(float angle) {
  const float turns = angle * 0.159F, t = 2 * (turns - std::floor(turns)) - 1;
  return 4 * t * (std::abs(t) - 1);
}

// From an engraving's coordinates to the pixels of one staff's drawing.
struct View {
  Point origin;  // The left end of the strip, on the middle line.
  Point scale = {1, 1};
  float slant = 0;
  float ledger_stretch = 0;  // Old plates space ledger lines wider than the staff.
  float ledger_sway = 0;     // A hand spaces them differently from place to place.
  float ledger_lift = 0;     // And it sets the first nearer to the staff, or farther.
  float slant_sway = 0;
  std::array<float, 2> ledger_room = {6, 6};
  float wobble = 0;
  float wobble_pace = 0;
  float wobble_phase = 0;
  float drift = 0;  // Sideways: spacing by eye is uneven, and differs from staff to staff.

  Point operator()(Point p) const {
    p = p - origin;
    const float sway = wave(p.x * 0.33F + 5 * wobble_phase),
                outside = std::clamp(std::abs(p.y) - 2, 0.F, ledger_room[p.y > 0]);
    const float strayed =
        outside * (ledger_stretch + ledger_sway * sway) + ledger_lift * std::clamp(2 * outside - 1, 0.F, 1.F);
    const float y =
        (p.y + std::copysign(1.F, p.y) * strayed) * scale.y + wobble * wave(p.x * wobble_pace + wobble_phase);
    return {(p.x * scale.x + (slant + slant_sway * sway) * y + drift * wave(p.x * 0.37F + 3 * wobble_phase)) *
                kDrawnSpacePx,
            y * kDrawnSpacePx + 2 * kMiddleLinePx};
  }
};

void paint(Canvas& canvas, const Figure& figure, const View& to_pixels) {
  const Point scale = to_pixels.scale;
  const Point centre = figure.box.centre(), centre_px = to_pixels(centre);
  Contour pixels;
  for (const Contour& contour : figure.outline) {
    pixels.clear();
    for (const Point p : contour) {
      pixels.push_back(figure.rigid
                           ? centre_px + Point{(p - centre).x * scale.x, (p - centre).y * scale.y} * kDrawnSpacePx
                           : to_pixels(p));
    }
    canvas.fill(pixels, figure.ink);
  }
}

class Sheet {
 public:
  Sheet(const std::vector<Typeface>& typefaces, const Pen& pen, Random& random)
      : random_(random),
        pen_(pen),
        type_(typefaces, random.next(), pen.hand ? TypeCase::Style::handwritten : TypeCase::Style::printed) {}

  // Draws what lies in `window` of an engraving that is moved down by `drop`.
  void add(const Engraving& engraving, const Box& window, float drop, float ink = 1) {
    const Point shift = {0, drop};
    for (Figure& figure : draw(engraving, {window.low - shift, window.high - shift}, pen_, type_, random_)) {
      move_points(figure.outline, [&](Point p) { return p + shift; });
      figure.box = {figure.box.low + shift, figure.box.high + shift};
      figure.ink *= ink;
      figures_.push_back(std::move(figure));
    }
  }

  void add_reverse(const Engraving& engraving, const Box& window, float drop, float ink) {
    const std::size_t first = figures_.size();
    add(engraving, window, drop, ink);
    for (Figure& figure : std::span(figures_).subspan(first)) {
      move_points(figure.outline, [&](Point p) { return Point{2 * window.centre().x - p.x, p.y}; });
      for (Contour& contour : figure.outline) std::ranges::reverse(contour);
      figure.box = box_of(figure.outline);
    }
  }

  void add_pencil(const Engraving& notes, const Box& window, const std::vector<Typeface>& typefaces) {
    Pen pencil = Pen::writing(typefaces, random_);
    pencil.ink = random_.uniform(0.15, 0.7);
    TypeCase type(typefaces, random_.next(), TypeCase::Style::handwritten);
    std::ranges::move(draw(notes, window, pencil, type, random_), std::back_inserter(figures_));
  }

  Grid<float> view(const View& view, int columns) const {
    Canvas canvas(2 * columns * kCellPx, 2 * kStripHeightPx);
    for (const Figure& figure : figures_) {
      if (figure.box.high.y > view.origin.y - kStripReach && figure.box.low.y < view.origin.y + kStripReach) {
        paint(canvas, figure, view);
      }
    }
    return std::move(canvas).finish();
  }

 private:
  Random& random_;
  const Pen& pen_;
  TypeCase type_;
  std::vector<Figure> figures_;
};

// Other systems crowd in above and below, and the back of the leaf shows through.
void add_surroundings(Sheet& sheet, const Engraving& own, std::span<const Engraving> systems, const Box& window,
                      Random& random) {
  const Box box = own.box();
  const auto gap = [&](float overhangs) {
    return 4 + std::max(random.uniform(4.5, 8), overhangs * random.uniform(0.65, 1.1));
  };
  if (random.chance(0.75)) {
    const Engraving& above = random.pick(systems);
    sheet.add(above, window, -above.staves.back() - gap(above.box().high.y - above.staves.back() - box.low.y - 4));
  }
  if (random.chance(0.75)) {
    const Engraving& below = random.pick(systems);
    sheet.add(below, window, own.staves.back() + gap(box.high.y - own.staves.back() - below.box().low.y - 4));
  }
  if (random.chance(0.08))
    sheet.add_reverse(random.pick(systems), window, random.around(8), random.uniform(0.03, 0.16));
}

// Copyists seldom write the densest music, and it is not legible when they do.
const Engraving& pick_system(std::span<const Engraving> systems, bool by_hand, Random& random) {
  const auto density = [](const Engraving& e) {
    return static_cast<float>(e.labels.size()) / e.width / static_cast<float>(e.staves.size());
  };
  const Engraving &first = random.pick(systems), &second = random.pick(systems);
  return by_hand && density(first) > 0.6F && density(second) < density(first) ? second : first;
}

}  // namespace

Sample draw_sample(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, int columns,
                   int most_staves, Random& random) {
  const Pen pen = random.chance(kHandwrittenShare) ? Pen::writing(typefaces, random) : Pen::printing(random);
  const bool by_hand = pen.hand.has_value();
  Engraving engraving = pick_system(systems, by_hand, random);
  if (engraving.staves.size() == 1 && random.chance(by_hand ? 0.25 : 0.08)) drop_opening(engraving, random);
  if (random.chance(by_hand ? 0.3 : 0.05)) use_c_clefs(engraving, random);
  if (random.chance(by_hand ? 0.95 : 0.55)) respace(engraving, by_hand, random);
  vary_habits(engraving, by_hand, random);
  add_octave_lines(engraving, random);
  add_clutter(engraving, random);
  if (pen.hand) {
    pen.hand->place_heads(engraving, random);
    pen.hand->spell_dynamics(engraving);
  }
  if (random.chance(by_hand ? 0.35 : 0.02)) engraving.width += random.uniform(0, 20);  // Ruled beforehand.
  const int all_staves = count_of(engraving.staves), staves = std::min(all_staves, most_staves);
  const int first = random.below(all_staves - staves + 1);

  View view;
  view.scale.x = random.uniform(random.chance(0.1) ? 0.74 : 0.86, 1.12);
  view.slant = pen.hand ? pen.hand->slant() : random.around(random.chance(0.2) ? 0.08 : 0.025);
  view.ledger_stretch = by_hand ? random.around(0.3) - 0.05F : random.chance(0.5) ? 0 : random.uniform(-0.05, 0.2);
  view.ledger_lift = by_hand ? random.around(0.25) + 0.04F : random.around(0.08);
  view.ledger_sway = by_hand ? random.uniform(0, 0.1) : 0;
  view.slant_sway = by_hand ? random.uniform(0, 0.09) : 0;
  const float width = static_cast<float>(columns) / 2 / view.scale.x;
  // The ends of a system are picked more often than chance would, since they hold its signatures.
  const float start = -random.uniform(1, 4), last = std::max(start, engraving.width - width + random.uniform(1, 5));
  const float left = std::clamp(random.uniform(start - 0.3F * width, last + 0.2F * width), start, last);
  const Box window = {{left, engraving.staves[first] - kStripReach},
                      {left + width, engraving.staves[first + staves - 1] + kStripReach}};

  Sheet sheet(typefaces, pen, random);
  sheet.add(engraving, window, 0);
  add_surroundings(sheet, engraving, systems, window, random);
  if (random.chance(0.05)) sheet.add_pencil(pencil_notes(engraving, random), window, typefaces);
  const Wear wear = Wear::random(random, kDrawnSpacePx * pen.thinnest());

  Sample sample;
  for (int staff = first; staff < first + staves; ++staff) {
    const float middle = engraving.staves[staff];
    view.origin = {left + random.around(0.35), middle + random.around(0.13)};
    view.scale.y = 1 + random.around(0.035);
    view.ledger_room = {staff > 0 ? middle - engraving.staves[staff - 1] - 4.5F : 6,
                        staff + 1 < all_staves ? engraving.staves[staff + 1] - middle - 4.5F : 6};
    for (float& room : view.ledger_room) room = std::clamp(room, 0.F, 6.F);
    view.wobble = random.uniform(0, random.chance(0.1) ? 0.16 : 0.09);
    view.drift = random.uniform(0, pen.hand ? 0.55 : 0.15);
    view.wobble_pace = random.uniform(0.05, 0.3);
    view.wobble_phase = random.uniform(0, 7);
    sample.strips.push_back(degrade(sheet.view(view, columns), wear, random));
    for (Label label : engraving.labels) {
      if (label.spot.staff != staff) continue;
      const Point cell = view(engraving.position(label.spot)) * (2 / kDrawnSpacePx);
      Spot& spot = label.spot;
      spot.staff = static_cast<std::uint8_t>(staff - first);
      spot.x = cell.x;
      // A note keeps the row of its staff position, wherever its ledger line strays.
      if (spot.family == Family::sign || spot.family == Family::rest)
        spot.row = static_cast<std::int16_t>(std::floor(cell.y));
      if (spot.x >= 0 && spot.column() < columns && spot.row >= 0 && spot.row < kRows) sample.labels.push_back(label);
    }
  }
  return sample;
}

}  // namespace primavista
