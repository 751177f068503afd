#include "synth/spacing.h"

#include "synth/beam_groups.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using Role = Shape::Role;

// A stretch of the system that moves as a whole.
struct Island {
  float left = 0;
  float right = 0;
  float shift = 0;
};

std::vector<Island> islands_of(const Engraving& engraving, bool by_hand) {
  std::vector<Island> pieces = {{-100, 0}, {engraving.width, engraving.width}}, islands;
  for (const Shape& shape : engraving.shapes) {
    const char32_t code = shape.code();
    const bool solid = (code >= smufl::kGClef && code < smufl::kFirstFlag) || smufl::is_accidental(code) ||
                       smufl::is_rest(code) || (smufl::is_flag(code) && !by_hand) || shape.role() == Role::stem ||
                       shape.role() == Role::dot;
    const float margin = shape.role() == Role::barline ? 0.5F : shape.role() == Role::dot ? 0.2F : 0.03F;
    if (solid || shape.role() == Role::barline)
      pieces.push_back({shape.box().low.x - margin, shape.box().high.x + margin});
  }
  std::ranges::sort(pieces, {}, &Island::left);
  for (const Island& piece : pieces) {
    if (islands.empty() || piece.left > islands.back().right) islands.push_back(piece);
    islands.back().right = std::max(islands.back().right, piece.right);
  }
  return islands;
}

template <class Map>
void move_across(Engraving& engraving, const Map& map) {
  // A beam stays straight, so its stems must follow it up or down.
  for (const BeamGroup& group : beam_groups(engraving.shapes)) {
    const Point from = group.outer.point(0), run = group.outer.point(1) - from;
    const float start = map(from.x), width = map(from.x + run.x) - start;
    if (std::abs(width) < 0.5F) continue;
    const auto level = [&](Point p) {
      return Point{p.x, p.y + run.y * ((map(p.x) - start) / width - (p.x - from.x) / run.x)};
    };
    for (Shape* stem : group.stems) *stem = {Role::stem, stem->size(), {stem->point(0), level(stem->point(1))}};
    for (Shape* beam : group.beams) *beam = beam->mapped(level);
  }
  for (Shape& shape : engraving.shapes) {
    const Box box = shape.box();
    const bool rigid = shape.role() == Role::glyph || (shape.role() == Role::ledger && box.size().x < 3);
    const float x = smufl::is_flag(shape.code()) ? shape.point(0).x : box.centre().x;
    shape = rigid ? shape.moved({map(x) - x, 0}) : shape.mapped([&](Point p) { return Point{map(p.x), p.y}; });
  }
  for (Words& words : engraving.words) words.origin.x = map(words.origin.x);
  for (Label& label : engraving.labels) label.spot.x = 2 * map(label.spot.x / 2);
  engraving.width = map(engraving.width);
}

}  // namespace

void respace(Engraving& engraving, bool by_hand, Random& random) {
  constexpr float kWidestSystem = 450;  // A shape's coordinates end not far beyond.
  std::vector<Island> islands = islands_of(engraving, by_hand);
  const float stretch = by_hand ? random.uniform(0.7, 1.7) : random.uniform(0.5, 1.35),
              unevenness = random.uniform(0, by_hand ? 0.9 : 0.45), air = by_hand ? random.uniform(0, 1.1) : 0;
  const float kept = by_hand ? 0.1F : 0.55F;  // So much of a gap is no matter of taste.
  for (std::size_t i = 1; i < islands.size(); ++i) {
    const float gap = islands[i].left - islands[i - 1].right, free = std::max(0.F, gap - kept);
    const float wanted = std::min(free, 5.F) * stretch * (1 + random.around(unevenness)) + std::max(0.F, free - 5) +
                         air * random.uniform(0.2, 1.3) * std::min(1.F, 0.35F + gap);
    islands[i].shift = std::min(islands[i - 1].shift + wanted - free, kWidestSystem - engraving.width);
  }
  move_across(engraving, [&](float x) {
    const auto next = std::ranges::upper_bound(islands.begin() + 1, islands.end(), x, {}, &Island::left);
    const Island& before = next[-1];
    if (next == islands.end() || x <= before.right) return x + before.shift;
    return x + std::lerp(before.shift, next->shift, (x - before.right) / (next->left - before.right));
  });
}

void drop_opening(Engraving& engraving, Random& random) {
  float first = engraving.width;
  for (const Label& label : engraving.labels) {
    const Family family = label.spot.family;
    if (family != Family::clef && family != Family::key && family != Family::sign)
      first = std::min(first, label.spot.x / 2);
  }
  const float cut = first - 1;
  std::erase_if(engraving.shapes,
                [&](const Shape& s) { return s.box().centre().x < cut && s.box().centre().x > 0.3F; });
  std::erase_if(engraving.labels, [&](const Label& label) { return label.spot.x / 2 < cut; });
  std::erase_if(engraving.words, [&](const Words& words) { return words.origin.x < cut; });
  const float margin = std::min(cut, random.uniform(0.3, 3));
  move_across(engraving, [&](float x) { return x >= cut ? x - cut + margin : std::min(x, x * margin / cut); });
}

}  // namespace primavista
