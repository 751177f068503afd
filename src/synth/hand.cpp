#include "synth/hand.h"

#include "synth/inked.h"
#include "synth/smufl.h"

namespace primavista {

using Role = Shape::Role;

Hand::Hand(const std::vector<Typeface>& typefaces, Random& random)
    : seed_(random.next()),
      width_(random.uniform(0.08, 0.3)),
      nib_(random.chance(0.2) ? random.uniform(0, 1) : 0),
      haste_(random.uniform(0.4, 1.5)),
      slant_(random.around(random.chance(0.2) ? 0.35 : 0.16) - 0.03F),
      beam_width_(random.chance(0.7) ? width_ * random.uniform(0.9, 1.2) : random.uniform(0.25, 0.5)),
      beam_spread_(std::max(random.uniform(0.5, 1.25), (beam_width_ + 0.15F) / 0.75F)),
      ring_size_(random.uniform(0.36, 0.72)),
      ledger_scale_(random.uniform(0.65, 1.2)),
      dot_length_(random.chance(0.4) ? random.uniform(0.1, 0.35) : 0.05F),
      head_size_{random.uniform(0.22, 0.64), 0},
      head_tilt_(random.uniform(0.1, 1.1)),
      stem_gap_(random.chance(0.3) ? random.uniform(0.2, 0.8) : 0),
      stem_lack_(random.chance(0.2) ? random.uniform(0, 0.7) : 0),
      stems_right_(random.chance(0.12)),
      flag_reach_{random.uniform(0.6, 1.3), random.uniform(0.2, 1.9)},
      flag_curl_(random.uniform(-0.15, 0.4)) {
  const bool slashes = random.chance(0.3);
  if (slashes) {
    head_size_.x = random.uniform(0.4, 0.75);
    head_tilt_ = random.uniform(0.45, 0.95);
    stem_gap_ = std::max(stem_gap_, head_size_.x * std::sin(head_tilt_) - 0.15F);
  }
  head_size_.y = slashes ? width_ * random.uniform(0.5, 1) : std::min(0.5F, head_size_.x * random.uniform(0.55, 1));
  head_size_ = {std::max(head_size_.x, 1.2F * width_), std::max(head_size_.y, slashes ? 0.07F : 0.85F * width_)};
  for (const Typeface& typeface : typefaces) {
    if (typeface.pen_strokes) writers_.push_back(&typeface);
    if (typeface.is_inked()) inkers_.push_back(&typeface);
  }
  if (inkers_.empty() || random.chance(0.5)) return;
  inker_ = random.pick(inkers_);
  width_ = random.uniform(0.15, 0.28);
  beam_width_ = std::min(beam_width_, 0.75F * beam_spread_ - 0.15F);
}

// How far a stem lies to the right of its head's middle.
float Hand::stem_offset(bool hollow, bool down, Random& random) const {
  if (const Glyph* head = sample_of(inker_, inked_head(hollow, down, false), random))
    return std::clamp(4 * head->advance, -0.7F, 0.7F);
  const float half_width = hollow ? ring_size_ : std::max(head_size_.x * std::cos(head_tilt_), head_size_.y);
  const bool stroke = head_size_.y < 0.45F * head_size_.x;
  const float reach = half_width * random.uniform(hollow || stroke ? 0.75 : 0.15, 1.05) +
                      (stroke ? 0 : stem_gap_ * random.uniform(0, 0.4));
  return down && !stems_right_ ? -reach : reach;
}

void Hand::place_heads(Engraving& engraving, Random& random) const {
  std::vector<std::pair<Point, float>> shifts;
  for (Shape& shape : engraving.shapes) {
    if (shape.code() != smufl::kBlackHead && shape.code() != smufl::kHalfHead) continue;
    const Point centre = {shape.box().centre().x, shape.point(0).y};
    std::vector<Label*> labels;
    for (Label& label : engraving.labels) {
      if (is_note(label.spot.family) && std::abs(label.spot.x / 2 - centre.x) < 0.15F &&
          std::abs(engraving.position(label.spot).y - centre.y) < 0.1F)
        labels.push_back(&label);
    }
    if (labels.size() != 1) continue;
    Spot& spot = labels[0]->spot;
    const bool down = spot.family == Family::stem_down, hollow = shape.code() == smufl::kHalfHead;
    const float shift =
        shape.box().size().x * (down ? -0.5F : 0.5F) - stem_offset(hollow, down, random) * shape.size() / 4;
    const char32_t code = inked_head(hollow, down, spot.row % 2 == kMiddleRow % 2);
    shape = Shape(Role::glyph, shape.size(), {shape.point(0), shape.point(1), shape.point(2)},
                  sample_of(inker_, code, random) ? code : shape.code())
                .moved({shift, 0});
    spot.x += 2 * shift;
    if (std::abs(spot.row - kMiddleRow) > 5) shifts.emplace_back(centre, shift);
  }
  // Ledger lines go with their heads.
  for (Shape& shape : engraving.shapes) {
    if (shape.role() != Role::ledger) continue;
    const Point centre = shape.box().centre();
    const auto head = std::ranges::find_if(shifts, [&](const auto& h) {
      return std::abs(h.first.x - centre.x) < 0.3F && std::abs(h.first.y - centre.y) < 4;
    });
    if (head != shifts.end()) shape = shape.moved({head->second, 0});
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
  if (const Glyph* glyph = sample_of(inker_, shape.code(), random)) {
    const float scale = Random(seed_).uniform(0.85, 1.2) * shape.size() / 4;
    return inked(*glyph, {shape.box().centre().x, shape.point(0).y}, {scale, std::min(scale, 1.1F)}, random);
  }
  const bool black = shape.code() == smufl::kBlackHead;
  const float size = 1 + random.around(0.3), tilt = head_tilt_ + random.around(0.4);
  Outline outline;
  if (black) {
    outline = {oval(head_size_.x * size, head_size_.y * (size + random.around(0.2)), tilt, random.uniform(0.8, 1.2))};
  } else {
    Contour ring = oval(ring_size_ * size,
                        std::max(std::min(0.5F, ring_size_ * random.uniform(0.55, 0.95)), 0.13F + width_ * 0.6F) * size,
                        tilt * 0.7F);
    std::ranges::rotate(ring, ring.begin() + random.below(count_of(ring)));
    ring.resize(ring.size() - random.pick({0, 0, 0, 1, 3}));
    ring.push_back(ring.size() == 20 ? ring[0] + stray(0.15F, random) : ring.back());
    outline = trace({ring}, width_ * 0.9F);
  }
  const Point centre = {shape.box().centre().x, shape.point(0).y + random.around(0.15 * haste_ + 0.08)};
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
  const float tip = inward > 0 ? shape.box().low.y : shape.box().high.y;
  if (const Glyph* glyph = sample_of(inker_, shape.code(), random))
    return inked(*glyph, {shape.point(0).x, tip}, {scale, scale}, random);
  Outline strokes;
  for (int flag = 0; flag <= index / 2; ++flag) {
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

Outline Hand::beam(const Shape& shape, Random& random) const {
  const auto shift = [&] { return Point{0, shape.size() * (beam_spread_ * (1 + random.around(0.22 * haste_)) - 1)}; };
  Point from = (shape.point(0) + shape.point(3)) * 0.5F + shift(),
        to = (shape.point(1) + shape.point(2)) * 0.5F + shift();
  const float slip = 0.2F * std::min(1.F, beam_spread_ * beam_spread_);
  from = from + stray(slip, random) + Point{random.around(0.25), 0};
  to = to + stray(slip, random) + Point{random.around(0.35), 0};
  // The beams of a group bow alike, so that they stay apart.
  Random group(seed_ + static_cast<std::uint64_t>(nearest(4 * shape.point(0).x)));
  return line(from, to, std::min(beam_width_, std::abs(shape.point(0).y - shape.point(3).y)), group);
}

std::optional<Outline> Hand::write(const Shape& shape, Random& random) const {
  const Point a = shape.point(0), b = shape.point(1);
  switch (shape.role()) {
    case Role::ledger: {
      const Point trim = {(1 - ledger_scale_) * 0.9F * std::copysign(1.F, b.x - a.x), 0};
      return line(a + trim + stray(0.25F, random) * 0.6F,
                  b - trim + Point{random.around(0.4), random.around(0.18 * haste_)}, width_, random);
    }
    case Role::stem: {
      const Point foot = {random.around(0.1), std::copysign(stem_gap_ * random.uniform(0.3, 1), b.y - a.y)};
      const Point lack = {0, std::copysign(stem_lack_ * random.uniform(0.2, 1), a.y - b.y)};
      return line(a + foot, b + lack + stray(0.25F, random), width_, random);
    }
    case Role::barline:
      return line(a + stray(0.25F, random) + Point{0, random.around(0.7)},
                  b + stray(0.25F, random) + Point{0, random.around(0.7)}, std::max(width_, shape.size() * 0.7F),
                  random);
    case Role::line:
      return line(a + stray(0.2F, random), b + stray(0.2F, random), std::max(width_ * 0.8F, shape.size()), random);
    case Role::beam: return beam(shape, random);
    case Role::curve: {
      const std::array points = {a + stray(0.4F, random), b + stray(0.4F, random), shape.point(2) + stray(0.4F, random),
                                 shape.point(3) + stray(0.4F, random)};
      return Outline{band(12, [&](float t) { return bezier(points, t); }, [&](float) { return width_ * 0.9F; })};
    }
    case Role::dot: {
      if (shape.size() < 0.3F) return std::nullopt;  // A speck.
      const Point centre = a + stray(0.3F, random),
                  half = Point{random.uniform(-1, 1), random.uniform(-1, 1)} * (dot_length_ / 2);
      return trace({{centre - half, centre + half}}, std::max(0.2F, width_ * random.uniform(1, 1.6)));
    }
    case Role::dashes: return std::nullopt;
    case Role::glyph: break;
  }
  if (shape.code() >= kInkedHead || (shape.code() >= smufl::kWholeHead && shape.code() <= smufl::kBlackHead))
    return head(shape, random);
  return smufl::is_flag(shape.code()) ? flags(shape, random) : sign(shape, random);
}

}  // namespace primavista
