#include "synth/oddments.h"

#include "base/text.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using Role = Shape::Role;
using Points = std::array<Point, 4>;

// Calls add(label, head) for about `rate` of the notes, at most once on a stem.
template <class Add>
void for_some_notes(const Engraving& engraving, float rate, Random& random, const Add& add) {
  int last_chord = -1;
  for (const Label& label : std::vector(engraving.labels)) {
    const int chord = label.groups[static_cast<std::size_t>(Link::chord)];
    if (!is_note(label.spot.family) || label.get(Head::size) != 0 || chord == last_chord) continue;
    last_chord = chord;
    if (random.chance(rate)) add(label, engraving.position(label.spot));
  }
}

// Returns the centre of a new box of this size, clear of a staff's ink.
Point room_beside(Skyline& skyline, int staff, float x, Point size, float side, float gap) {
  const float near = skyline.edge(staff, x - size.x / 2, x + size.x / 2, side) + side * gap;
  skyline.claim(staff, x - size.x / 2, x + size.x / 2, side, near + side * size.y);
  return {x, near + side * size.y / 2};
}

void add_glyph(Engraving& engraving, char32_t code, Point centre, Point size, float em) {
  engraving.shapes.emplace_back(
      Role::glyph, em, Points{centre - Point{size.x / 2, 0}, centre - size * 0.5F, centre + size * 0.5F}, code);
}

// A small arch or a tilde.
void add_rolls(Engraving& engraving, Skyline& skyline, Random& random) {
  const bool arch = random.chance(0.55);
  const Point size = {random.uniform(1.2, 2), random.uniform(0.5, 0.9)};
  const float weight = random.uniform(0.18, 0.4), gap = random.uniform(0.3, 1);
  for_some_notes(engraving, random.uniform(0.03, 0.2), random, [&](const Label& note, Point head) {
    const Point centre = room_beside(skyline, note.spot.staff, head.x, size, -1, gap), half = size * 0.5F;
    const Points points =
        arch ? Points{Point{-half.x, half.y}, {-0.7F * half.x, -1.7F * half.y}, {0.7F * half.x, -1.7F * half.y}, half}
             : Points{Point{-half.x, half.y / 2},
                      {-0.3F * half.x, -2.5F * half.y},
                      {0.3F * half.x, 2.5F * half.y},
                      {half.x, -half.y / 2}};
    engraving.shapes.push_back(Shape(Role::curve, weight, points).moved(centre));
    Label& label = engraving.labels.emplace_back();
    label.spot = {Family::sign, note.spot.staff,
                  static_cast<std::int16_t>(note.spot.row + nearest(2 * (centre.y - head.y))), note.spot.x};
    label.set(Head::sign, Sign::roll);
  });
}

void add_trill_lines(Engraving& engraving, Skyline& skyline, Random& random) {
  for (const Shape& trill : std::vector(engraving.shapes)) {
    if (trill.code() != smufl::kTrill && trill.code() != smufl::kTurn && trill.code() != smufl::kShortTrill) continue;
    const Box box = trill.box();
    if (random.chance(0.4)) {
      const Point centre =
          room_beside(skyline, engraving.nearest_staff(box.centre().y + 2), box.centre().x, {0.6F, 1.6F}, -1, 0.2F);
      add_glyph(engraving, smufl::kFlat + random.below(3), centre, {0.6F, 1.6F}, 2.4F);
    }
    for (int i = trill.code() == smufl::kTrill ? random.between(-4, 14) : 0; i > 0; --i)
      add_glyph(engraving, smufl::kTrillWiggle, {box.high.x + 0.9F * static_cast<float>(i), box.centre().y + 0.2F},
                {1.15F, 0.5F}, 4);
  }
}

// Editors bracket the accidentals that they add.
void add_brackets(Engraving& engraving, Random& random) {
  const float rate = random.uniform(0.1, 0.6), reach = random.uniform(0.9, 1.3);
  for (const Label& label : engraving.labels) {
    if (label.spot.family != Family::accidental || !random.chance(rate)) continue;
    for (const float side : {-1.F, 1.F}) {
      const Points points = {
          Point{0.45F * side, -reach}, {0.85F * side, -reach / 2}, {0.85F * side, reach / 2}, {0.45F * side, reach}};
      engraving.shapes.push_back(Shape(Role::curve, 0.18F, points).moved(engraving.position(label.spot)));
    }
  }
}

void add_figured_bass(Engraving& engraving, Skyline& skyline, Random& random) {
  const float side = random.pick({-1.F, 1.F}), size = random.uniform(1.6, 2.3);
  for_some_notes(engraving, 0.4F, random, [&](const Label& note, Point head) {
    for (int i = note.spot.staff + 1 == count_of(engraving.staves) ? random.between(1, 3) : 0; i > 0; --i) {
      if (random.chance(0.2)) {
        add_glyph(engraving, smufl::kFlat + random.below(3),
                  room_beside(skyline, note.spot.staff, head.x, {0.7F, 1.8F}, side, 0.4F), {0.7F, 1.8F}, 2.7F);
      } else {
        set_beside(engraving, skyline, note.spot.staff, side, 0.4F,
                   {concat(random.pick({6, 6, 6, 5, 4, 7, 2, 3, 9})), head, size, 0.5F});
      }
    }
  });
}

void add_string_numbers(Engraving& engraving, Skyline& skyline, Random& random) {
  for_some_notes(engraving, 0.08F, random, [&](const Label& note, Point head) {
    const Point centre = room_beside(skyline, note.spot.staff, head.x, {2, 2}, random.pick({-1.F, 1.F}), 0.4F);
    add_ring(engraving, centre, {0.95F, 0.95F});
    engraving.words.push_back(
        {concat(random.between(1, 6)), centre + Point{0, 0.6F}, 1.7F, 0.5F, Words::Kind::fingering});
  });
}

void add_slides(Engraving& engraving, Random& random) {
  for_some_notes(engraving, 0.06F, random, [&](const Label&, Point head) {
    engraving.shapes.emplace_back(Role::line, 0.12F,
                                  Points{head + Point{0.9F, 0}, head + Point{random.uniform(2, 4), random.around(3)}});
  });
}

void add_stamp(Engraving& engraving, Random& random) {
  const Point centre = {random.uniform(0, engraving.width), random.pick(engraving.staves) + random.around(12)},
              radii = {random.uniform(6, 12), random.uniform(4, 7)};
  add_ring(engraving, centre, radii);
  add_ring(engraving, centre, radii * 0.92F);
  engraving.words.push_back(
      {random.pick({"BIBLIOTHEK", "LIBRARY", "Conservatorio", "ARCHIV 1902"}), centre, 0.22F * radii.x, 0.5F});
}

}  // namespace

void add_ring(Engraving& engraving, Point centre, Point radii) {
  for (const float y : {-1.33F * radii.y, 1.33F * radii.y}) {
    engraving.shapes.push_back(
        Shape(Role::curve, 0.13F, {Point{-radii.x, 0}, {-radii.x, y}, {radii.x, y}, {radii.x, 0}}).moved(centre));
  }
}

void add_fret_grid(Engraving& engraving, Skyline& skyline, float x, Random& random) {
  const Point cell = {0.75F, 0.9F}, size = {5 * cell.x, 4 * cell.y};
  const Point corner = room_beside(skyline, 0, x + 0.7F, size, -1, 1) - size * 0.5F;
  for (int i = 0; i < 6; ++i) {
    const Point string = corner + Point{cell.x * static_cast<float>(i), 0},
                fret = corner + Point{0, cell.y * static_cast<float>(i)};
    engraving.shapes.emplace_back(Role::line, 0.08F, Points{string, string + Point{0, size.y}});
    if (i < 5) engraving.shapes.emplace_back(Role::line, i == 0 ? 0.25F : 0.08F, Points{fret, fret + Point{size.x, 0}});
    if (random.chance(0.6))
      engraving.shapes.emplace_back(Role::dot, 0.55F,
                                    Points{string + Point{0, cell.y * (static_cast<float>(random.below(3)) + 0.5F)}});
  }
}

void add_oddments(Engraving& engraving, Skyline& skyline, Random& random) {
  if (engraving.staves.size() == 1 && random.chance(0.12)) add_rolls(engraving, skyline, random);
  if (random.chance(0.5)) add_trill_lines(engraving, skyline, random);
  if (random.chance(0.06)) add_brackets(engraving, random);
  if (random.chance(0.04)) add_figured_bass(engraving, skyline, random);
  if (random.chance(0.04)) add_string_numbers(engraving, skyline, random);
  if (random.chance(0.04)) add_slides(engraving, random);
  if (random.chance(0.015)) add_stamp(engraving, random);
}

}  // namespace primavista
