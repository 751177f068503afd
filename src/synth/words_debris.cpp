#include "synth/words_debris.h"

#include "symbols/lettering.h"
#include "synth/smufl.h"

namespace primavista {

Contour stroke(Point from, Point to, float thickness) {
  const Point side = (to - from).normal() * (thickness / 2);
  return {from - side, to - side, to + side, from + side};
}

void stamp(Outline& page, const Outline& outline, Point origin, float scale) {
  for (const Contour& contour : outline) {
    for (Point& point : page.emplace_back(contour)) point = origin + point * scale;
  }
}

float Debris::glyph(char32_t code, Point origin, float scale) {
  const Glyph* found = music_.find(code);
  if (!found) return 0;
  const bool in_sight = origin.y > -3 * space_ && origin.y < kLineHeight + 3 * space_;
  if (in_sight) stamp(page_, found->outline, origin, 4 * space_ * scale);
  return found->advance * 4 * space_ * scale;
}

void Debris::make_way(std::size_t first_contour) {
  if (!clear_) return;
  Outline added(page_.begin() + static_cast<std::ptrdiff_t>(first_contour), page_.end());
  const Box box = box_of(added);
  const float up = std::max(0.F, box.high.y - clear_->first), down = std::max(0.F, clear_->second - box.low.y);
  page_.resize(first_contour);
  stamp(page_, added, {0, up < down ? -up : down}, 1);
}

void Debris::upright(float x, float top, float bottom) {
  page_.push_back(stroke({x, top}, {x + random_.around(1), bottom}, thin() * (random_.chance(0.1) ? 3.F : 1.F)));
}

void Debris::notes(float left, float right, float y, bool on_staff) {
  const float line = thin(), pace = space_ * random_.uniform(1.6, 5), scale = random_.chance(0.12) ? 0.65F : 1.F;
  for (const float step : {-2.F, -1.F, 0.F, 1.F, 2.F}) {
    if (on_staff) page_.push_back(stroke({left, y + step * space_}, {right, y + step * space_}, line));
  }
  for (float x = left + random_.uniform(0, pace); x < right - space_;) {
    const std::size_t first_contour = page_.size();
    if (random_.chance(0.12)) {
      if (on_staff && random_.chance(0.5)) {
        upright(x, y - 2 * space_, y + 2 * space_);
      } else {
        glyph(random_.pick({smufl::kQuarterRest, smufl::kEighthRest, char32_t{smufl::kEighthRest + 1}, smufl::kHalfRest,
                            smufl::kSmallGClef, smufl::kSmallFClef}),
              {x, y});
      }
      make_way(first_contour);
      x += pace;
      continue;
    }
    const float up = random_.chance(0.5) ? 1 : -1, slope = random_.around(0.35), first = x;
    const int count = random_.pick({1, 1, 1, 2, 3, 4}), flags = random_.between(count > 1 ? 1 : -1, 2);
    const float centre = y + std::round(random_.around(on_staff ? 8 : 3)) * space_ / 2;
    const float tip = centre - up * space_ * scale * random_.uniform(2.5, 4.5);
    const char32_t head = flags > 0 || random_.chance(0.5) ? smufl::kBlackHead : smufl::kHalfHead;
    const bool whole = flags < 0 && random_.chance(0.2), dotted = random_.chance(0.25);
    Point start, end;
    for (int i = 0; i < count && x < right; ++i) {
      const Point at = {x, centre + std::round(random_.around(3)) * space_ / 2};
      const float width = glyph(whole ? smufl::kWholeHead : head, at, scale), stem = x + (up > 0 ? width : 0);
      if (random_.chance(0.25)) glyph(head, at + Point{0, up * space_}, scale);
      if (random_.chance(0.2)) glyph(smufl::kFlat + random_.below(3), at - Point{1.2F * space_, 0}, scale);
      if (dotted) page_.push_back(disc(at + Point{width / 2, up * 1.2F * space_}, 0.2F * space_));
      const float ledger = y + std::round((at.y - y) / space_) * space_;
      if (!on_staff || std::abs(ledger - y) > 2.5F * space_)
        page_.push_back(stroke({x - 0.35F * space_, ledger}, {x + width + 0.35F * space_, ledger}, 1.3F * line));
      end = {stem, tip + slope * (x - first)};
      if (i == 0) start = end;
      if (!whole) page_.push_back(stroke({stem, at.y}, end, line));
      x += pace * random_.uniform(0.8, 1.2);
    }
    if (count == 1 && flags > 0) glyph(smufl::kFirstFlag + 2 * (flags - 1) + (up > 0 ? 0 : 1), end, scale);
    for (int beam = 0; count > 1 && beam < flags; ++beam) {
      const Point inward = {0, up * 0.75F * space_ * scale * static_cast<float>(beam)};
      page_.push_back(stroke(start + inward, end + inward, 0.5F * space_ * scale));
    }
    make_way(first_contour);
  }
}

void Debris::span(float left, float right, float y) {
  const float line = thin(), length = right - left;
  const Point from = {left, y + random_.around(0.08 * length)}, to = {right, y + random_.around(0.08 * length)};
  const float choice = random_.uniform();
  const std::size_t first_contour = page_.size();
  if (choice < 0.55F) {
    const Point bulge = {0, random_.pick({-1.F, 1.F}) * std::min(length * 0.3F, space_ * random_.uniform(0.6, 3))};
    const std::array curve = {from - bulge * 0.4F, from + (to - from) * 0.25F + bulge * 0.6F,
                              from + (to - from) * 0.75F + bulge * 0.6F, to - bulge * 0.4F};
    page_.push_back(
        band(14, [&](float t) { return bezier(curve, t); }, [&](float t) { return line * (0.6F + 5 * t * (1 - t)); }));
  } else if (choice < 0.78F) {
    const bool opens = random_.chance(0.5);
    const float half = space_ * random_.uniform(0.3, 0.7);
    for (const float side : {-half, half})
      page_.push_back(stroke({opens ? left : right, y}, {opens ? right : left, y + side}, line));
  } else if (choice < 0.92F) {
    page_.push_back(stroke({left, y}, {right, y}, line));
    for (const float x : {left, right}) upright(x, y, y + space_ * random_.uniform(-1, 2.5));
  } else {
    const float dash = space_ * random_.uniform(0.15, 0.6), pace = dash + space_ * random_.uniform(0.3, 0.6);
    for (int i = 0; i <= static_cast<int>(length / pace); ++i) {
      const float x = left + pace * static_cast<float>(i);
      page_.push_back(stroke({x, y}, {x + dash, y}, line));
    }
  }
  if (random_.chance(0.8)) make_way(first_contour);
}

float Debris::sign(float left, float y) {
  constexpr std::u32string_view kDynamics = U"\uE520\uE520\uE520\uE522\uE522\uE52B\uE52C\uE52D\uE52F\uE534\uE536\uE539";
  constexpr std::u32string_view kOthers =
      U"\uE650\uE650\uE655\uE566\uE567\uE56C\uE56D\uE4C0\uE4C1\uE4A0\uE4A0\uE4AC\uE4A4\uE4A8\uE4CE\uE610\uE612\uE614"
      U"\uE047\uE048\uE260\uE261\uE262\uE4E5\uE4E6\uE050\uE062\uE0A2\uE511";
  const char32_t code = random_.pick(random_.chance(0.5) ? kDynamics : kOthers);
  return left + glyph(code, {left, y}, random_.uniform(0.8, 1.15));
}

}  // namespace primavista
