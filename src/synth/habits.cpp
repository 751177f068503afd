#include "synth/habits.h"

namespace primavista {
namespace {

using Role = Shape::Role;

// Many plates set a dot farther from its head, where there is room, or else right against it.
void shift_dots(Engraving& engraving, Random& random) {
  const float reach = random.uniform(-0.25, 1.5);
  for (Shape& shape : engraving.shapes) {
    if (shape.role() != Role::dot) continue;
    float room = 10;
    for (const Label& label : engraving.labels) {
      const Point to = engraving.position(label.spot) - shape.point(0);
      if (to.x > 0 && std::abs(to.y) < 5) room = std::min(room, to.x);
    }
    shape = {Role::dot, shape.size(), {shape.point(0) + Point{std::min(reach, std::max(0.F, 0.3F * (room - 1))), 0}}};
  }
}

// The y of a beam's middle at x, less its distance from the outermost beam of its group.
float outer_y(const Shape& beam, float x) {
  const Point from = (beam.point(0) + beam.point(3)) * 0.5F, run = beam.point(1) - beam.point(0);
  return from.y + (run.x == 0 ? 0 : (x - from.x) * run.y / run.x) - beam.size();
}

// Turns a group of beams by `steepness` of the way toward the slope of its notes, and moves it out by `reach`.
void slope_beams(std::vector<Shape>& shapes, const Shape& outer, float steepness, float reach) {
  const Box box = outer.box();
  const auto touches = [&](Point p) {
    return p.x > box.low.x - 0.2F && p.x < box.high.x + 0.2F && std::abs(p.y - outer_y(outer, p.x)) < 0.35F;
  };
  std::vector<Shape*> stems, beams;
  for (Shape& shape : shapes) {
    if (shape.role() == Role::stem && touches(shape.point(1))) stems.push_back(&shape);
    if (shape.role() == Role::beam && touches({shape.box().centre().x, outer_y(shape, shape.box().centre().x)}))
      beams.push_back(&shape);
  }
  const auto outward = [](const Shape* stem) { return stem->point(1).y < stem->point(0).y ? -1.F : 1.F; };
  if (stems.size() < 2 || std::ranges::count(stems, outward(stems[0]), outward) != count_of(stems)) return;
  const auto [first, last] = std::ranges::minmax(stems, {}, [](const Shape* stem) { return stem->point(0).x; });
  const Point notes = last->point(0) - first->point(0), tips = last->point(1) - first->point(1);
  if (notes.x < 1) return;
  const float slope = std::lerp(tips.y, notes.y, steepness) / notes.x,
              turn = std::clamp(slope, -0.75F, 0.75F) - tips.y / notes.x;
  // The shortest stem keeps its length, but for `reach`.
  const float side = outward(first), pivot = box.centre().x;
  float shortest = 1e9F, shortest_turned = 1e9F;
  for (const Shape* stem : stems) {
    const float length = side * (stem->point(1).y - stem->point(0).y);
    shortest = std::min(shortest, length);
    shortest_turned = std::min(shortest_turned, length + side * turn * (stem->point(1).x - pivot));
  }
  const auto moved = [&](Point p) {
    return p + Point{0, turn * (p.x - pivot) + side * (shortest - shortest_turned + reach)};
  };
  // A steep beam is as thick across as a level one, and so taller.
  const float swell = std::hypot(1.F, turn + tips.y / notes.x) - 1;
  for (Shape* stem : stems) *stem = {Role::stem, stem->size(), {stem->point(0), moved(stem->point(1))}};
  for (Shape* beam : beams) {
    std::array<Point, 4> corners;
    for (int i = 0; i < 4; ++i)
      corners[i] = moved(beam->point(i)) + Point{0, swell * (beam->point(i).y - outer_y(*beam, beam->point(i).x))};
    *beam = {Role::beam, beam->size() * (1 + swell), corners};
  }
}

}  // namespace

void vary_habits(Engraving& engraving, Random& random) {
  if (random.chance(0.45)) shift_dots(engraving, random);
  if (random.chance(0.5)) return;
  const float steepness = random.uniform(0.2, 1), reach = random.uniform(-0.4, 0.8);
  for (const Shape& shape : std::vector(engraving.shapes)) {
    if (shape.role() == Role::beam && shape.size() == 0)
      slope_beams(engraving.shapes, shape, steepness, reach + random.around(0.3));
  }
}

}  // namespace primavista
