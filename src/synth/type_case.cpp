#include "synth/type_case.h"

#include <numbers>

namespace primavista {
namespace {

// SMuFL code points.
constexpr char32_t kGClef = 0xE050, kCClef = 0xE05C, kSquareCClef = 0xE060, kFClef = 0xE062, kFirstSmallClef = 0xE07A;
constexpr char32_t kMeterZero = 0xE080, kWholeHead = 0xE0A2, kHalfHead = 0xE0A3, kBlackHead = 0xE0A4;
constexpr char32_t kWholeRest = 0xE4E3, kHalfRest = 0xE4E4, kQuarterRest = 0xE4E5, kEighthRest = 0xE4E6, kZRest = 0xE4F6;
constexpr char32_t kTupletZero = 0xE880;

bool is_head(char32_t code) { return code >= 0xE0A0 && code <= kBlackHead; }
bool is_flag(char32_t code) { return code >= 0xE240 && code <= 0xE24F; }
bool is_arpeggio(char32_t code) { return code >= 0xEAA9 && code <= 0xEAAE; }
bool is_small_clef(char32_t code) { return code >= kFirstSmallClef && code < kFirstSmallClef + 3; }
bool is_digit(char32_t code, char32_t zero) { return code >= zero && code <= zero + 9; }

template <class Move>
void move_points(Outline& outline, const Move& move) {
  for (Contour& contour : outline) {
    for (Point& point : contour) point = move(point);
  }
}

void fit(Outline& outline, Point centre, Point size) {
  const Box box = box_of(outline);
  const Point scale = {size.x / std::max(box.size().x, 1e-3F), size.y / std::max(box.size().y, 1e-3F)};
  move_points(outline, [&](Point p) { return centre + Point{(p - box.centre()).x * scale.x, (p - box.centre()).y * scale.y}; });
}

void embolden(Outline& outline, float distance) {
  for (Contour& contour : outline) {
    const Contour before = contour;
    const std::size_t n = before.size();
    for (std::size_t i = 0; i < n; ++i) {
      const Point inward = (before[i] - before[(i + n - 1) % n]).normal() + (before[(i + 1) % n] - before[i]).normal();
      contour[i] = before[i] - inward * (distance / std::max(inward.length(), 1.F));
    }
  }
}

// A slant, and a slow wave in each direction.
void deform(Outline& outline, float strength, Random& random) {
  const Box box = box_of(outline);
  const float reach = std::min(box.size().length(), 0.6F), pace = 4 / std::max(box.size().length(), 0.2F);
  const Point slant = {random.around(0.14 * strength), random.around(0.2 * strength)};
  const Point wave = Point{random.around(0.07), random.around(0.07)} * (strength * reach);
  const Point phase = {random.uniform(0, 7), random.uniform(0, 7)};
  move_points(outline, [&](Point p) {
    const Point arm = p - box.centre();
    return p + Point{slant.x * arm.y + wave.x * std::sin(pace * arm.y + phase.x),
                     slant.y * arm.x + wave.y * std::sin(pace * (arm.x + arm.y) + phase.y)};
  });
}

Contour oval(float major, float minor, float tilt, float squareness) {
  constexpr int kCorners = 20;
  const auto bulge = [&](float v) { return std::copysign(std::pow(std::abs(v), squareness), v); };
  Contour contour;
  for (int i = 0; i < kCorners; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / kCorners;
    const Point p = {major * bulge(std::cos(angle)), minor * bulge(std::sin(angle))};
    contour.push_back({p.x * std::cos(tilt) + p.y * std::sin(tilt), p.y * std::cos(tilt) - p.x * std::sin(tilt)});
  }
  return contour;
}

// Old hollow heads range from a thin ring to a slit in a black oval.
Outline cut_head(char32_t code, Random& random) {
  const bool whole = code == kWholeHead;
  const float tilt = whole ? random.uniform(0, 0.2) : random.uniform(0.25, 0.75), minor = random.uniform(0.62, 0.85);
  Outline outline = {oval(1, minor, tilt, random.uniform(0.8, 1.05))};
  if (code == kBlackHead) return outline;
  const bool steep = whole && random.chance(0.8);
  outline.push_back(steep ? oval(minor * random.uniform(0.75, 0.92), random.uniform(0.3, 0.48), random.uniform(1.5, 2.4), 1)
                          : oval(random.uniform(0.7, 0.9), minor * random.uniform(0.3, 0.72), tilt + random.uniform(0, 0.2), 0.9F));
  std::ranges::reverse(outline.back());
  return outline;
}

// The C clef of many 19th-century plates: a ladder with two rungs on each side of its line.
Outline cut_ladder_clef(Random& random) {
  Outline outline;
  const auto bar = [&](float left, float right, float top, float bottom, float rise) {
    outline.push_back({{left, top}, {right, top - rise}, {right, bottom - rise}, {left, bottom}});
  };
  const float thick = random.uniform(0.07, 0.12), rise = random.uniform(0, 0.07), post = random.uniform(0.3, 0.5);
  bar(0, random.uniform(0.03, 0.11), -0.5F, 0.5F, 0);
  bar(0.15F, 0.18F, -0.5F, 0.5F, 0);
  for (const float side : {-1.F, 1.F}) {
    for (const float y : {0.1F, 0.27F}) bar(0.17F, 0.52F, side * y - thick / 2, side * y + thick / 2, rise * side * (y > 0.2F ? -1.F : 1.F) * -0.5F);
    bar(0.5F, 0.5F + thick / 2, std::min(side * 0.05F, side * post), std::max(side * 0.05F, side * post), 0);
  }
  return outline;
}

}  // namespace

TypeCase::TypeCase(const std::vector<Typeface>& typefaces, std::uint64_t seed, bool plain) : seed_(seed), plain_(plain) {
  Random random(seed);
  const bool handwritten = !plain && random.chance(0.06);
  std::array<std::vector<const Typeface*>, 2> text;
  for (const Typeface& typeface : typefaces) {
    if (typeface.music) music_.push_back(&typeface);
    if (!typeface.music && (!typeface.handwritten || handwritten)) text[typeface.italic].push_back(&typeface);
  }
  const auto others = std::ranges::stable_partition(music_, [&](const Typeface* t) { return t->handwritten == handwritten; });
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
  head_scale_ = {random.uniform(0.96, 1.1), random.uniform(0.92, 1.16)};
}

const Glyph* TypeCase::choose(char32_t code, Random& random) const {
  const std::size_t first = random.chance(mixing_) ? random.below(count_of(music_)) : 0;
  for (std::size_t i = 0; i < music_.size(); ++i) {
    if (const Glyph* glyph = music_[(first + i) % music_.size()]->find(code)) return glyph;
  }
  return nullptr;
}

Outline TypeCase::cut(char32_t code) {
  if (is_small_clef(code)) code = std::array{kGClef, kCClef, kFClef}[code - kFirstSmallClef];
  // The digits of a number come from one font.
  const char32_t family = is_digit(code, kMeterZero) ? kMeterZero : is_digit(code, kTupletZero) ? kTupletZero : code;
  Random random(seed_ + family);
  const float odd = deformation_ > 0 ? random.uniform() : 1;
  if (code >= kWholeHead && code <= kBlackHead && odd < 0.55F) return cut_head(code, random);
  const bool mirrored = code == kQuarterRest && odd < 0.07F;
  const Glyph* glyph = choose(mirrored ? kEighthRest : code, random);
  const Glyph* variant = nullptr;
  if (code == kQuarterRest && !mirrored && odd < 0.14F) variant = choose(kZRest, random);
  if (code == kCClef && odd < 0.12F) variant = choose(kSquareCClef, random);
  const Typeface* digits = text_[family == kTupletZero ? 1 : 2];
  if (family != code || code == kMeterZero || code == kTupletZero) {
    if (digits && odd < (family == kTupletZero ? 0.5F : 0.15F)) variant = digits->find('0' + code - family);
  }
  if (!glyph) return {};
  Outline outline = code == kCClef && odd > 0.7F && odd < 1 ? cut_ladder_clef(random) : (variant ? variant : glyph)->outline;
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
  } else if (is_small_clef(code) || is_arpeggio(code) || height < 0.62F || height > 1.45F ||
             std::abs(box.centre().y - room.centre().y) > 0.6F) {
    fit(outline, room.centre(), room.size());
  } else if (!is_flag(code)) {
    fit(outline, {room.centre().x, box.centre().y}, {std::min(box.size().x, room.size().x * 1.2F), box.size().y});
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
