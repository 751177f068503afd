#include "synth/hand.h"

#include "synth/smufl.h"

namespace primavista {

using Role = Shape::Role;

Hand::Hand(const std::vector<Typeface>& typefaces, Random& random)
    : seed_(random.next()),
      width_(random.uniform(0.1, 0.3)),
      nib_(random.chance(0.2) ? random.uniform(0, 1) : 0),
      haste_(random.uniform(0.4, 1.4)),
      slant_(random.around(0.16) - 0.02F),
      beam_width_(random.chance(0.7) ? width_ * random.uniform(0.9, 1.2) : random.uniform(0.25, 0.5)),
      head_size_{random.uniform(0.28, 0.62), 0},
      head_tilt_(random.uniform(0.1, 1.1)),
      stem_gap_(random.chance(0.3) ? random.uniform(0.2, 0.8) : 0),
      stems_right_(random.chance(0.12)),
      flag_reach_{random.uniform(0.6, 1.3), random.uniform(0.2, 1.9)},
      flag_curl_(random.uniform(-0.15, 0.4)) {
  const bool slashes = random.chance(0.25);
  if (slashes) head_size_.x = random.uniform(0.45, 0.75);
  head_size_.y =
      slashes ? width_ * random.uniform(0.55, 1) : std::min(0.47F, head_size_.x * random.uniform(0.55, 0.95));
  for (const Typeface& typeface : typefaces) {
    if (typeface.pen_strokes) writers_.push_back(&typeface);
  }
}

void Hand::place_heads(Engraving& engraving, Random& random) const {
  const float half_width = std::max(head_size_.x * std::cos(head_tilt_), head_size_.y);
  for (Shape& shape : engraving.shapes) {
    if (shape.code() != smufl::kBlackHead && shape.code() != smufl::kHalfHead) continue;
    const Point centre = {shape.box().centre().x, shape.point(0).y};
    std::vector<Label*> labels;
    for (Label& label : engraving.labels) {
      if (is_note(label.spot.family) && (engraving.position(label.spot) - centre).length() < 0.1F)
        labels.push_back(&label);
    }
    if (labels.size() != 1) continue;
    const bool down = labels[0]->spot.family == Family::stem_down;
    const float room = shape.box().size().x / 2,
                own = (shape.code() == smufl::kHalfHead ? std::max(half_width, 0.45F) : half_width) * shape.size() / 4;
    const float stem = down ? -room : room,
                reach = own * random.uniform(0.5, 1.05) + stem_gap_ * random.uniform(0, 0.4);
    const Point shift = {stem + (down && !stems_right_ ? reach : -reach), 0};
    shape = {Role::glyph,
             shape.size(),
             {shape.point(0) + shift, shape.point(1) + shift, shape.point(2) + shift},
             shape.code()};
    labels[0]->spot.x += 2 * shift.x;
  }
}

// Each piece of a stroke is a box with pointed ends, so that corners are covered.
Outline Hand::trace(const Outline& strokes, float width) const {
  Outline outline;
  for (const Contour& stroke : strokes) {
    for (std::size_t i = 0; i < std::max<std::size_t>(1, stroke.size() - 1); ++i) {
      const Point a = stroke[i], b = stroke[std::min(i + 1, stroke.size() - 1)] + Point{1e-3F, 0},
                  normal = (b - a).normal();
      const Point side = normal * (width / 2 * (1 + nib_ * (std::abs(normal.y) - 0.35F))),
                  ahead = Point{side.y, -side.x} * 0.8F;
      outline.push_back({a - side, b - side, b + ahead, b + side, a + side, a - ahead});
    }
  }
  return outline;
}

Outline Hand::line(Point from, Point to, float width, Random& random) const {
  const Point run = to - from, bow = run.normal() * (haste_ * std::min(0.45F, 0.1F * run.length()));
  const std::array points = {from, from + run * 0.33F + bow * random.around(1),
                             from + run * 0.67F + bow * random.around(1), to};
  const float start = 1 + random.around(0.3), end = 1 + random.around(0.4);
  const float nib = 1 + nib_ * (std::abs(run.normal().y) - 0.35F) / 2;
  return {band(
      6, [&](float t) { return bezier(points, t); }, [&](float t) { return width * nib * std::lerp(start, end, t); })};
}

Outline Hand::head(const Shape& shape, Random& random) const {
  const bool black = shape.code() == smufl::kBlackHead;
  const float size = 1 + random.around(0.3), tilt = head_tilt_ + random.around(0.4);
  Outline outline;
  if (black) {
    outline = {oval(head_size_.x * size, head_size_.y * (size + random.around(0.2)), tilt, random.uniform(0.8, 1.2))};
  } else {
    Contour ring = oval(std::max(head_size_.x, 0.5F) * size, std::max(0.75F * head_size_.y, 0.22F + width_ / 2) * size,
                        tilt * 0.7F);
    std::ranges::rotate(ring, ring.begin() + random.below(count_of(ring)));
    ring.resize(ring.size() - random.pick({0, 0, 0, 1, 3}));
    ring.push_back(ring.size() == 20 ? ring[0] + stray(0.15F, random) : ring.back());
    outline = trace({ring}, width_ * 0.9F);
  }
  const Point centre = {shape.box().centre().x, shape.point(0).y + random.around(0.15 * haste_ + 0.05)};
  const Point phase = {random.uniform(0, 7), random.uniform(0, 7)};
  move_points(outline, [&](Point p) {
    return centre + (p + Point{std::sin(7 * p.y + phase.x), std::sin(6 * p.x + phase.y)} * (0.045F * haste_)) *
                        (shape.size() / 4);
  });
  return outline;
}

Outline Hand::flags(const Shape& shape, Random& random) const {
  const int index = static_cast<int>(shape.code() - smufl::kFirstFlag);
  const float inward = index % 2 == 0 ? 1 : -1, scale = shape.size() / 4;
  Outline strokes;
  for (int flag = 0; flag <= index / 2; ++flag) {
    const float tip = inward > 0 ? shape.box().low.y : shape.box().high.y;
    const Point from =
        Point{shape.point(0).x, tip + inward * 0.7F * scale * static_cast<float>(flag)} + stray(0.12F, random);
    const Point run = Point{flag_reach_.x, inward * flag_reach_.y} * scale + stray(0.35F, random),
                curl = run.normal() * (-inward * flag_curl_ * run.length());
    Contour& stroke = strokes.emplace_back();
    for (int i = 0; i <= 5; ++i)
      stroke.push_back(
          bezier({from, from + run * 0.3F, from + run * 0.7F + curl, from + run}, static_cast<float>(i) / 5));
  }
  return trace(strokes, width_);
}

// A real writer's strokes, fitted roughly to the room that the engraver left.
std::optional<Outline> Hand::sign(const Shape& shape, Random& random) const {
  char32_t code = smufl::at_full_size(shape.code());
  if (smufl::is_digit(code, smufl::kTupletZero)) code += smufl::kMeterZero - smufl::kTupletZero;
  Random habit(seed_ + (smufl::is_digit(code, smufl::kMeterZero) ? 0 : smufl::is_flagged_rest(code) ? 1 : code));
  if (writers_.empty()) return std::nullopt;
  const auto samples = std::ranges::equal_range(habit.pick(writers_)->glyphs, code, {}, &Glyph::code);
  if (samples.empty()) return std::nullopt;
  Outline strokes = random.pick(samples).outline;
  deform(strokes, haste_, random);
  const Box room = shape.box();
  const Point drawn = box_of(strokes).size();
  const bool exact = smufl::is_accidental(code);
  const float height = room.size().y *
                       (code == smufl::kFClef ? habit.uniform(0.85, 1.35) : habit.uniform(0.7, exact ? 1.05 : 1.2)) *
                       (1 + random.around(0.15));
  const float width =
      std::clamp(height * drawn.x / std::max(drawn.y, 1e-3F), 0.55F * room.size().x, 1.45F * room.size().x);
  // A flat's bowl and an F clef's curl stay on their lines.
  const float pinned = code == smufl::kFlat ? 0.25F : code == smufl::kFClef ? -0.3F : 0;
  fit(strokes, room.centre() + Point{0, pinned * (room.size().y - height)} + stray(exact ? 0.25F : 0.45F, random),
      {width, height});
  return trace(strokes, width_ * (exact ? 0.85F : 1));
}

std::optional<Outline> Hand::write(const Shape& shape, Random& random) const {
  const Point a = shape.point(0), b = shape.point(1);
  switch (shape.role()) {
    case Role::ledger:
      return line(a + stray(0.25F, random) * 0.6F, b + Point{random.around(0.4), random.around(0.18 * haste_)}, width_,
                  random);
    case Role::stem: {
      const Point foot = {random.around(0.1), std::copysign(stem_gap_ * random.uniform(0, 1), b.y - a.y)};
      return line(a + foot, b + stray(0.25F, random), width_, random);
    }
    case Role::barline:
      return line(a + stray(0.3F, random), b + stray(0.3F, random), std::max(width_, shape.size() * 0.7F), random);
    case Role::line:
      return line(a + stray(0.2F, random), b + stray(0.2F, random), std::max(width_ * 0.8F, shape.size()), random);
    case Role::beam: {
      const float width = std::min(beam_width_, std::abs(a.y - shape.point(3).y));
      return line((a + shape.point(3)) * 0.5F + stray(0.2F, random), (b + shape.point(2)) * 0.5F + stray(0.2F, random),
                  width, random);
    }
    case Role::curve: {
      const std::array points = {a + stray(0.4F, random), b + stray(0.4F, random), shape.point(2) + stray(0.4F, random),
                                 shape.point(3) + stray(0.4F, random)};
      return Outline{band(12, [&](float t) { return bezier(points, t); }, [&](float) { return width_ * 0.9F; })};
    }
    case Role::dot:
    case Role::dashes: return std::nullopt;
    case Role::glyph: break;
  }
  if (shape.code() >= smufl::kWholeHead && shape.code() <= smufl::kBlackHead) return head(shape, random);
  return smufl::is_flag(shape.code()) ? flags(shape, random) : sign(shape, random);
}

}  // namespace primavista
