#include "synth/type_case.h"

#include "synth/punches.h"
#include "synth/smufl.h"

namespace primavista {

using namespace smufl;

TypeCase::TypeCase(const std::vector<Typeface>& typefaces, std::uint64_t seed, Style style)
    : seed_(seed), plain_(style == Style::plain) {
  Random random(seed);
  const bool plain = plain_, handwritten = style == Style::handwritten || (!plain && random.chance(0.05));
  std::array<std::vector<const Typeface*>, 2> text;
  for (const Typeface& typeface : typefaces) {
    if (typeface.music) music_.push_back(&typeface);
    if (typeface.music || typeface.pen_strokes || typeface.is_inked()) continue;
    if (typeface.handwritten == (style == Style::handwritten)) text[typeface.italic].push_back(&typeface);
  }
  const auto others =
      std::ranges::stable_partition(music_, [&](const Typeface* t) { return t->handwritten == handwritten; });
  if (others.size() < music_.size() && !handwritten) music_.erase(others.begin(), others.end());
  for (std::size_t kind = 0; kind < text_.size(); ++kind) {
    const auto& choices = text[kind == static_cast<std::size_t>(Words::Kind::italic) && !text[1].empty()];
    if (!choices.empty()) text_[kind] = plain ? choices.front() : random.pick(choices);
  }
  if (plain) return;
  const auto alike = std::ranges::count(music_, handwritten, &Typeface::handwritten);
  std::swap(music_.front(), music_[random.below(std::max(1, static_cast<int>(alike)))]);
  mixing_ = random.pick({0.F, 0.5F, 1.F});
  deformation_ = random.chance(0.2) ? 0 : random.uniform(0.3, 1.3);
  head_scale_ = {random.uniform(0.94, 1.12), random.uniform(0.92, 1.22)};
}

const Glyph* TypeCase::choose(char32_t code, Random& random) const {
  const std::size_t first = random.chance(mixing_) ? random.below(count_of(music_)) : 0;
  for (std::size_t i = 0; i < music_.size(); ++i) {
    if (const Glyph* glyph = music_[(first + i) % music_.size()]->find(code)) return glyph;
  }
  return nullptr;
}

Outline TypeCase::cut(char32_t code) {
  code = at_full_size(code);
  // The digits of a number are alike, and so are the flagged rests.
  const char32_t family = is_digit(code, kMeterZero)    ? kMeterZero
                          : is_digit(code, kTupletZero) ? kTupletZero
                          : is_flagged_rest(code)       ? kEighthRest
                                                        : code;
  Random random(seed_ + family);
  const float odd = deformation_ > 0 ? random.uniform() : 1;
  if (odd > 0.5F && odd < 1) {
    if (Outline punch = cut_punch(code, random); !punch.empty()) return punch;
  }
  const bool mirrored = code == kQuarterRest && odd < 0.07F;
  const Glyph* glyph = choose(mirrored ? kEighthRest : code, random);
  const Glyph* variant = nullptr;
  if (code == kQuarterRest && !mirrored && odd < 0.14F) variant = choose(kZRest, random);
  if (code == kCClef && odd < 0.12F) variant = choose(kSquareCClef, random);
  const Typeface* digits = text_[family == kTupletZero ? 1 : 2];
  if (family == kMeterZero || family == kTupletZero) {
    if (digits && odd < (family == kTupletZero ? 0.5F : 0.15F)) variant = digits->find('0' + code - family);
  }
  if (!glyph) return {};
  Outline outline = (variant ? variant : glyph)->outline;
  if (variant) fit(outline, box_of(glyph->outline).centre(), box_of(glyph->outline).size());
  if (mirrored) move_points(outline, [](Point p) { return Point{-p.x * 1.2F, p.y * 1.2F}; });
  if (is_arpeggio(code)) move_points(outline, [](Point p) { return Point{p.y, -p.x}; });
  wind(outline);
  if (deformation_ == 0) return outline;
  embolden(outline, deformation_ * random.uniform(-0.004, 0.008) + (variant && family == kMeterZero ? 0.015F : 0));
  if (code == kWholeRest || code == kHalfRest) return outline;
  const Point grip = is_flag(code) ? outline[0][0] : Point();
  deform(outline, deformation_ * (is_flag(code) || is_head(code) ? 0.5F : 1), random);
  const Point stretch = {1 + random.around(0.2 * deformation_), 1 + random.around(0.16 * deformation_)};
  const Point slip = is_flag(code) ? Point{box_of(outline).low.x, outline[0][0].y - grip.y} : Point();
  move_points(outline, [&](Point p) { return Point{(p - slip).x * stretch.x, (p - slip).y * stretch.y}; });
  return outline;
}

Outline TypeCase::music(const Shape& glyph) {
  const char32_t code = glyph.code();
  if (!punches_.contains(code)) punches_[code] = cut(code);
  Outline outline = punches_[code];
  if (outline.empty()) return outline;
  move_points(outline, [&](Point p) { return glyph.point(0) + p * glyph.size(); });
  const Box room = glyph.box(), box = box_of(outline);
  const float height = box.size().y / room.size().y;
  if (is_head(code)) {
    fit(outline, room.centre(), {room.size().x * head_scale_.x, room.size().y * head_scale_.y});
  } else if (at_full_size(code) != code || is_arpeggio(code) || height < 0.62F || height > 1.45F ||
             std::abs(box.centre().y - room.centre().y) > 0.6F) {
    fit(outline, room.centre(), room.size());
  } else if (!is_flag(code)) {
    fit(outline, {room.centre().x, box.centre().y},
        {std::min(box.size().x, room.size().x * (is_accidental(code) ? 1.45F : 1.2F)), box.size().y});
  }
  return outline;
}

Outline TypeCase::text(const Words& words) const {
  const Typeface* typeface = text_[static_cast<std::size_t>(words.kind)];
  Outline outline;
  float pen = 0;
  for (const char letter : words.text) {
    const Glyph* glyph = typeface ? typeface->find(static_cast<char32_t>(letter)) : nullptr;
    if (!glyph) continue;
    for (Contour contour : glyph->outline) {
      for (Point& point : contour) point.x += pen;
      outline.push_back(std::move(contour));
    }
    pen += glyph->advance;
  }
  if (!plain_) embolden(outline, Random(seed_ + static_cast<int>(words.kind)).uniform(0, 0.018));
  move_points(outline, [&](Point p) { return words.origin + Point{p.x - words.anchor * pen, p.y} * words.size; });
  return outline;
}

}  // namespace primavista
