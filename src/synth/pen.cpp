#include "synth/pen.h"

#include "synth/smufl.h"

namespace primavista {
namespace {

using Role = Shape::Role;

// Long strokes have many corners, so that they bend with the page.
Outline stroke(Point from, Point to, float thickness) {
  return {band(
      1 + static_cast<int>(std::abs(to.x - from.x) / 3), [&](float t) { return from + (to - from) * t; },
      [&](float) { return thickness; })};
}

Outline dashes(Point from, Point to, float thickness, float period) {
  Outline outline;
  const float length = (to - from).length();
  for (int i = 0; static_cast<float>(i) * period < length; ++i) {
    const Point start = from + (to - from) * (static_cast<float>(i) * period / length);
    outline.push_back(stroke(start, start + (to - from) * (period * 0.5F / length), thickness)[0]);
  }
  return outline;
}

Outline beam(const Shape& shape, float scale, float spread) {
  const Point grow = (shape.point(0) - shape.point(3)) * ((scale - 1) / 2), shift = {0, shape.size() * (spread - 1)};
  Outline outline = {{shape.point(0) + grow, shape.point(1) + grow, shape.point(2) - grow, shape.point(3) - grow}};
  move_points(outline, [&](Point p) { return p + shift; });
  wind(outline);
  return outline;
}

Outline outline_of(const Shape& shape, const Pen& pen, TypeCase& type, Random& random) {
  const Point a = shape.point(0), b = shape.point(1);
  const float wear = 1 + random.around(pen.jitter * 3);
  switch (shape.role()) {
    case Role::ledger: return stroke(a, b, pen.ledger * wear);
    case Role::stem: return stroke(a, b + Point{random.around(pen.jitter / 2), 0}, pen.stem * wear);
    case Role::barline: return stroke(a, b, shape.size() < 0.25F ? pen.barline : shape.size());
    case Role::line: return stroke(a, b, shape.size() * (shape.size() < 0.25F ? pen.line_scale : 1));
    case Role::dashes: return dashes(a, b, shape.size(), a.x == b.x ? 1 : random.uniform(0.4, 1.7));
    case Role::beam: return beam(shape, pen.beam_scale * (1 + random.around(pen.jitter)), pen.beam_spread);
    case Role::dot: return {disc(a, shape.size() * pen.dot_scale * wear / 2)};
    case Role::glyph: return type.music(shape);
    case Role::curve: break;
  }
  const std::array points = {a, b, shape.point(2), shape.point(3)};
  return {band(
      14, [&](float t) { return bezier(points, t); },
      [&](float t) { return 0.07F + std::max(0.F, shape.size() * pen.curve_scale - 0.07F) * 4 * t * (1 - t); })};
}

bool near(const Box& box, const Box& window, float margin) {
  return box.high.x > window.low.x - margin && box.low.x < window.high.x + margin &&
         box.high.y > window.low.y - margin && box.low.y < window.high.y + margin;
}

}  // namespace

Pen Pen::printing(Random& random) {
  Pen pen;
  pen.staff_line = random.chance(0.75) ? random.uniform(0.07, 0.15) : random.uniform(0.13, 0.22);
  pen.staff_ink = random.chance(0.22) ? random.uniform(0.55, 1) : 1;
  pen.ledger = std::min(0.27F, pen.staff_line * random.uniform(1, 2.1));
  pen.stem = random.uniform(0.08, 0.17);
  pen.barline = random.uniform(0.09, 0.24);
  pen.line_scale = random.uniform(0.8, 1.6);
  pen.beam_spread = random.chance(0.35) ? 1 : random.uniform(0.92, 1.25);
  pen.beam_scale = pen.beam_spread * random.uniform(0.82, 1.42);
  pen.curve_scale = random.uniform(0.45, 1.1);
  pen.dot_scale = random.uniform(0.75, 1.5);
  pen.jitter = random.chance(0.25) ? 0 : random.uniform(0.02, 0.11);
  return pen;
}

Pen Pen::writing(const std::vector<Typeface>& typefaces, Random& random) {
  Pen pen;
  pen.hand.emplace(typefaces, random);
  pen.stem = pen.hand->pen_width();
  pen.staff_line = random.uniform(0.05, random.chance(0.25) ? 0.18 : 0.12);
  pen.dot_scale = random.uniform(0.6, 1.2);
  pen.jitter = random.uniform(0.08, 0.15);
  pen.pressure = random.chance(0.25) ? random.uniform(0, 0.3) : 0;
  // Either may be the fainter: ink on pale ruling, or pencil on printed staves.
  if (random.chance(0.4)) (random.chance(0.5) ? pen.staff_ink : pen.ink) = random.uniform(0.55, 1);
  return pen;
}

std::vector<Figure> draw(const Engraving& engraving, const Box& window, const Pen& pen, TypeCase& type,
                         Random& random) {
  std::vector<Figure> figures;
  const auto add = [&](Outline outline, bool rigid, float ink, Point slip = {}) {
    move_points(outline, [&](Point p) { return p + slip; });
    const Box box = box_of(outline);
    if (near(box, window, 1)) figures.push_back({std::move(outline), box, rigid, ink});
  };
  const float left = std::max(0.F, window.low.x - 2), right = std::min(engraving.width, window.high.x + 2);
  for (const float middle : engraving.staves) {
    for (int line = -2; line <= 2 && left < right; ++line) {
      const float y = middle + static_cast<float>(line) + random.around(pen.jitter / 2);
      add(stroke({left, y}, {right, y}, pen.staff_line * (1 + random.around(pen.jitter * 3))), false, pen.staff_ink);
    }
  }
  for (const Shape& shape : engraving.shapes) {
    if (!near(shape.box(), window, 1)) continue;
    const bool dot = shape.role() == Role::dot, rigid = dot || shape.role() == Role::glyph;
    if (std::optional<Outline> written = pen.hand ? pen.hand->write(shape, random) : std::nullopt) {
      add(std::move(*written), rigid, pen.ink * (1 - random.uniform(0, pen.pressure)));
      continue;
    }
    // Heads and flags must stay on their stems.
    const bool attached = smufl::is_head(shape.code()) || smufl::is_flag(shape.code());
    const float reach = pen.jitter * (dot                           ? 2.5F
                                      : shape.role() == Role::curve ? 3.F
                                      : !rigid                      ? 0.F
                                      : attached                    ? 0.5F
                                                                    : 1.8F);
    add(outline_of(shape, pen, type, random), rigid, pen.ink,
        {random.around(reach), random.around(reach * (attached ? 2 : 1))});
  }
  for (const Words& words : engraving.words) {
    const Point reach = {0.6F * words.size * static_cast<float>(words.text.size()), words.size};
    if (!near({words.origin - reach, words.origin + reach}, window, 0)) continue;
    std::optional<Outline> written = pen.hand ? pen.hand->write(words, random) : std::nullopt;
    add(written ? std::move(*written) : type.text(words), true, pen.ink);
  }
  return figures;
}

}  // namespace primavista
