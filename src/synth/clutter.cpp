#include "synth/clutter.h"

#include <map>

#include "base/text.h"
#include "synth/oddments.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using Role = Shape::Role;

void add_fingerings(Engraving& engraving, Skyline& skyline, Random& random) {
  const float rate = random.uniform(0.1, 0.7), size = random.uniform(1.35, 2.1),
              tucked = random.pick({0.F, 0.15F, 0.6F});
  const auto digit = [&](Point origin) {
    return Words{concat(random.between(1, 5)), origin, size, 0.5F, Words::Kind::fingering};
  };
  std::map<int, std::vector<Spot>> chords;
  for (const Label& label : engraving.labels) {
    if (is_note(label.spot.family)) chords[label.groups[static_cast<std::size_t>(Link::chord)]].push_back(label.spot);
  }
  for (const auto& [group, spots] : chords) {
    if (!random.chance(rate)) continue;
    const bool down = spots[0].family == Family::stem_down;
    const Spot outer = down ? std::ranges::min(spots, {}, &Spot::row) : std::ranges::max(spots, {}, &Spot::row);
    const Point head = engraving.position(outer);
    if (random.chance(tucked)) {
      // Against the head, on the staff lines if need be.
      const float gap = random.uniform(0.7, 1.3), height = kDigitHeight * size;
      const Point offset =
          random.chance(0.2) ? Point{random.pick({-1.4F, 1.5F}), height / 2} : Point{0, down ? -gap : gap + height};
      engraving.words.push_back(digit(head + offset));
      continue;
    }
    const float side = (outer.staff == 0) == random.chance(0.8) ? -1 : 1;
    for (int i = random.between(1, std::min(count_of(spots), 3)); i > 0; --i) {
      set_beside(engraving, skyline, outer.staff, side, random.uniform(0.15, 0.6),
                 digit(head + Point{random.around(0.3), 0}));
    }
  }
}

void add_expressions(Engraving& engraving, Skyline& skyline, Random& random) {
  static const std::vector<std::string_view> kWords = split(
      "cresc. dim. dolce legato rit. ritard. Allegro. Adagio Andante tempo poco molto espressivo sempre "
      "pizz. arco ten. sotto voce con moto leggiero decresc. rall. Fine D.C. Trio. Var.II Solo Tutti m.d. m.s. "
      "l.H. a) b) (3) op.60 10248 simile calando smorz. marcato Presto morendo cre scen do",
      ' ');
  for (int i = random.below(3 * count_of(engraving.staves) + 1); i > 0; --i) {
    const int staff = random.below(count_of(engraving.staves));
    const Box box = set_beside(engraving, skyline, staff, random.pick({-1.F, 1.F}),
                               random.uniform(random.chance(0.2) ? -0.6 : 0.2, 1.5),
                               {std::string(random.pick(kWords)),
                                {random.uniform(0, engraving.width), 0},
                                random.uniform(1.7, 3),
                                0,
                                random.chance(0.7) ? Words::Kind::italic : Words::Kind::upright});
    if (!random.chance(0.08)) continue;
    engraving.shapes.emplace_back(Role::dashes, 0.1F,
                                  std::array<Point, 4>{box.high, box.high + Point{random.uniform(4, 45), 0}});
  }
}

void add_chord_names(Engraving& engraving, Skyline& skyline, Random& random) {
  const float size = random.uniform(1.8, 3.2), rate = random.uniform(0.1, 0.5), side = random.chance(0.85) ? -1 : 1;
  const bool grids = side < 0 && random.chance(0.08);
  float clear_from = 0;
  for (Label label : std::vector(engraving.labels)) {
    const float x = engraving.position(label.spot).x;
    if (!is_note(label.spot.family) || label.spot.staff != 0 || x < clear_from || !random.chance(rate)) continue;
    const std::string name = concat(static_cast<char>('A' + random.below(7)), random.pick({"", "", "", "", "b", "#"}),
                                    random.pick({"", "", "", "m", "m", "7", "m7", "6", "dim", "maj7", "/B", "sus4"}));
    if (grids) add_fret_grid(engraving, skyline, x, random);
    const Box box = set_beside(engraving, skyline, 0, side, random.uniform(0.5, 2), {name, {x - 0.7F, 0}, size});
    clear_from = box.high.x + (grids ? 4 : 1);
    label = {};
    label.spot = {Family::sign, 0, static_cast<std::int16_t>(kMiddleRow + nearest(2 * box.centre().y)),
                  2 * box.low.x + size * 0.7F};
    label.set(Head::sign, Sign::chord_symbol);
    engraving.labels.push_back(label);
  }
}

void add_bar_number(Engraving& engraving, Skyline& skyline, Random& random) {
  const float x = random.chance(0.6) ? random.uniform(-1, 2) : random.uniform(0, engraving.width);
  const Box box = set_beside(
      engraving, skyline, 0, -1, random.uniform(0.7, 1.5),
      {random.chance(0.75) ? concat(random.between(1, 160)) : concat(static_cast<char>('A' + random.below(17))),
       {x, 0},
       random.uniform(1.5, 3)});
  if (random.chance(0.5)) return;
  if (random.chance(0.3)) return add_ring(engraving, box.centre(), box.size() * 0.5F + Point{0.6F, 0.6F});
  const Point low = box.low - Point{0.4F, 0.4F}, high = box.high + Point{0.4F, 0.4F};
  const std::array<Point, 5> corners = {low, {high.x, low.y}, high, {low.x, high.y}, low};
  for (int i = 0; i < 4; ++i)
    engraving.shapes.emplace_back(Role::line, 0.12F, std::array<Point, 4>{corners[i], corners[i + 1]});
}

// Round letters are much like hollow heads, and a metronome mark holds a real one.
void add_heading(Engraving& engraving, Skyline& skyline, Random& random) {
  if (random.chance(0.5)) {
    const float x = random.uniform(2, 30), scale = random.uniform(0.6, 1);
    const Box box = set_beside(engraving, skyline, 0, -1, random.uniform(0.8, 2.5),
                               {concat("    = ", random.between(40, 200)), {x, 0}, random.uniform(2, 2.7)});
    const Point head = {x, box.high.y - 0.3F}, foot = head + Point{1.13F, -0.15F} * scale;
    engraving.shapes.emplace_back(
        Role::glyph, 4 * scale,
        std::array<Point, 4>{head, head + Point{0, -0.5F} * scale, head + Point{1.18F, 0.5F} * scale},
        random.chance(0.8) ? smufl::kBlackHead : smufl::kHalfHead);
    engraving.shapes.emplace_back(Role::stem, 0.1F, std::array<Point, 4>{foot, foot + Point{0, -3 * scale}});
  }
  std::string title;
  for (int i = random.between(8, 40); i > 0; --i) {
    title += random.chance(0.15) ? concat(' ', static_cast<char>('A' + random.below(26)))
                                 : std::string(1, random.pick(std::string_view("aabcddeeeghilnoooppqrstuy")));
  }
  set_beside(engraving, skyline, 0, -1, random.uniform(1, 4.5),
             {title, {random.uniform(0, engraving.width), 0}, random.uniform(2, 4.5), 0.5F});
}

void add_dirt(Engraving& engraving, Random& random) {
  const auto anywhere = [&] {
    return Point{random.uniform(-3, engraving.width + 3), random.uniform(-9, engraving.staves.back() + 9)};
  };
  const float largest = random.uniform(0.1, 0.28);
  for (int i = random.chance(0.3) ? random.below(250) : 0; i > 0; --i) {
    engraving.shapes.emplace_back(Role::dot, random.uniform(0.04, largest), std::array<Point, 4>{anywhere()});
  }
  for (int i = random.chance(0.12) ? random.between(1, 5) : 0; i > 0; --i) {
    std::array<Point, 4> scrawl = {anywhere()};
    for (int j = 1; j < 4; ++j) scrawl[j] = scrawl[j - 1] + Point{random.around(7), random.around(5)};
    engraving.shapes.emplace_back(Role::curve, random.uniform(0.05, 0.2), scrawl);
  }
}

}  // namespace

void add_octave_lines(Engraving& engraving, Random& random) {
  std::vector<Label> notes;
  std::ranges::copy_if(engraving.labels, std::back_inserter(notes),
                       [](const Label& l) { return is_note(l.spot.family); });
  std::ranges::sort(notes, {}, [](const Label& label) { return std::pair(label.spot.staff, label.spot.x); });
  const Skyline skyline(engraving);
  for (auto first = notes.begin(), end = first; first != notes.end(); first = end) {
    const int staff = first->spot.staff, shift = first->get(Head::octave_line) - 2;
    end = std::find_if(first, notes.end(),
                       [&](const Label& l) { return l.spot.staff != staff || l.get(Head::octave_line) != shift + 2; });
    if (shift == 0) continue;
    const float side = shift > 0 ? -1 : 1, left = first->spot.x / 2 - 1, right = std::prev(end)->spot.x / 2 + 1;
    const float clear =
        side * (skyline.edge(staff, left, right, side) - engraving.staves[staff]) + random.uniform(0.7, 1.8);
    const float y = engraving.staves[staff] + side * std::min(clear, 8.3F);
    const std::string text = std::abs(shift) == 2 ? "15" : random.pick({"8", "8", "8va"});
    engraving.words.push_back(
        {text, {left, y + random.uniform(0.2, 1)}, random.uniform(1.8, 2.4), 0, Words::Kind::italic});
    const float start = left + 1.2F * static_cast<float>(text.size()), thickness = random.uniform(0.1, 0.2);
    if (start > right) continue;
    engraving.shapes.emplace_back(Role::dashes, thickness, std::array<Point, 4>{Point{start, y}, Point{right, y}});
    engraving.shapes.emplace_back(Role::line, 0.1F,
                                  std::array<Point, 4>{Point{right, y}, Point{right, y - side * random.uniform(0, 1)}});
  }
}

Engraving pencil_notes(const Engraving& engraving, Random& random) {
  Engraving notes = {engraving.width, engraving.staves, {}, {}, engraving.labels};
  Skyline skyline(engraving);
  if (random.chance(0.5)) add_fingerings(notes, skyline, random);
  add_expressions(notes, skyline, random);
  for (int i = random.below(4); i > 0 && !notes.labels.empty(); --i)
    add_ring(notes, notes.position(random.pick(notes.labels).spot), {random.uniform(1.5, 3), random.uniform(1.5, 3)});
  return {0, {}, std::move(notes.shapes), std::move(notes.words), {}};
}

void add_clutter(Engraving& engraving, Random& random) {
  Skyline skyline(engraving);
  add_oddments(engraving, skyline, random);
  if (random.chance(engraving.staves.size() == 2 ? 0.55 : 0.2)) add_fingerings(engraving, skyline, random);
  if (random.chance(engraving.staves.size() == 1 ? 0.45 : 0.05)) add_chord_names(engraving, skyline, random);
  if (random.chance(0.6)) add_expressions(engraving, skyline, random);
  if (random.chance(0.35)) add_bar_number(engraving, skyline, random);
  if (random.chance(0.25)) add_heading(engraving, skyline, random);
  add_dirt(engraving, random);
}

}  // namespace primavista
