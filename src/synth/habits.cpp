#include "synth/habits.h"

#include "synth/beam_groups.h"
#include "synth/smufl.h"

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

// Turns a group of beams by `steepness` of the way toward the slope of its notes, and moves it out by `reach`.
void slope_beams(const BeamGroup& group, float steepness, float reach) {
  const auto& [outer, stems, beams] = group;
  const Box box = outer.box();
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
  float depth = 0;
  for (const Shape* beam : beams) depth = std::max(depth, std::abs(beam->size()));
  const auto moved = [&](Point p) {
    return p + Point{0, turn * (p.x - pivot) +
                            side * (shortest - shortest_turned + std::max(reach, 1.3F + depth - shortest))};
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

// Lengthens the stems that have no beam, and takes their flags along.
void lengthen_stems(std::vector<Shape>& shapes, const std::vector<BeamGroup>& groups, float reach, float spread,
                    Random& random) {
  std::vector<bool> beamed(shapes.size());
  for (const BeamGroup& group : groups) {
    for (const Shape* stem : group.stems) beamed[stem - shapes.data()] = true;
  }
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].role() != Role::stem || beamed[i]) continue;
    const Point foot = shapes[i].point(0), tip = shapes[i].point(1);
    const bool flagged = i + 1 < shapes.size() && smufl::is_flag(shapes[i + 1].code());
    const float more = std::max(reach + random.around(spread), flagged ? -0.5F : -1.3F) *
                       std::min(1.F, std::abs(tip.y - foot.y) / 3.4F);
    const Point shift = {0, tip.y < foot.y ? -more : more};
    shapes[i] = {Role::stem, shapes[i].size(), {foot, tip + shift}};
    if (flagged) shapes[i + 1] = shapes[i + 1].moved(shift);
  }
}

// Houses differ in how small they cut a clef that changes within a line.
void resize_small_clefs(Engraving& engraving, float scale) {
  for (Shape& shape : engraving.shapes) {
    if (smufl::at_full_size(shape.code()) == shape.code()) continue;
    const Point pivot = {shape.box().centre().x, shape.point(0).y};
    shape = shape.mapped([&](Point p) { return pivot + (p - pivot) * scale; });
  }
}

}  // namespace

void use_c_clefs(Engraving& engraving, Random& random) {
  for (Label& label : engraving.labels) {
    if (label.spot.family != Family::clef || random.chance(0.4)) continue;
    const Point at = engraving.position(label.spot);
    const auto shape = std::ranges::find_if(engraving.shapes, [&](const Shape& s) {
      return smufl::is_clef(s.code()) && std::abs(s.box().centre().x - at.x) < 0.3F &&
             std::abs(s.point(0).y - at.y) < 2.5F;
    });
    if (shape == engraving.shapes.end()) continue;
    const bool small = smufl::at_full_size(shape->code()) != shape->code();
    const int line = random.pick({1, 1, 1, 2, 3, 3, 4, 4, 4, 5});
    const Point centre = at + Point{0, static_cast<float>(3 - line)},
                half = Point{1.3F, 2} * (small ? 0.75F : shape->size() / 4);
    *shape = {Role::glyph,
              shape->size(),
              {centre - Point{half.x, 0}, centre - half, centre + half},
              small ? smufl::kSmallCClef : smufl::kCClef};
    label.set(Head::clef, kClefs, Clef{'C', line});
  }
}

void vary_habits(Engraving& engraving, bool by_hand, Random& random) {
  if (random.chance(0.45)) shift_dots(engraving, random);
  resize_small_clefs(engraving, random.uniform(0.75, 1.25));
  if (!by_hand && random.chance(0.45)) return;
  const std::vector<BeamGroup> groups = beam_groups(engraving.shapes);
  const float steepness = random.uniform(by_hand ? 0 : 0.2, 1), reach = random.uniform(by_hand ? -1.1 : -0.4, 0.8),
              spread = by_hand ? 0.7F : 0.3F;
  for (const BeamGroup& group : groups) {
    const Box box = group.outer.box();
    const bool over_rest = std::ranges::any_of(engraving.labels, [&](const Label& label) {
      if (label.spot.family != Family::rest) return false;
      const Point rest = engraving.position(label.spot);
      return rest.x > box.low.x && rest.x < box.high.x && std::abs(rest.y - box.centre().y) < 3.5F;
    });
    if (!over_rest) slope_beams(group, steepness + random.around(by_hand ? 0.5 : 0), reach + random.around(spread));
  }
  lengthen_stems(engraving.shapes, groups, by_hand ? reach - 0.2F : random.around(0.6), spread, random);
}

}  // namespace primavista
