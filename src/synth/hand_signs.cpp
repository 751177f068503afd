// The signs that a hand takes from real writers, or from a few strokes of its own.
#include <map>

#include "synth/hand.h"
#include "synth/inked.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using namespace smufl;

// Pen paths in a unit box. A code may have several.
const std::multimap<char32_t, Outline>& skeletons() {
  static const std::multimap<char32_t, Outline> kAll = [] {
    const Contour zigzag = {{0, 0.8F}, {0.2F, 0.2F}, {0.4F, 0.8F}, {0.6F, 0.2F}, {0.8F, 0.8F}, {1, 0.2F}},
                  level = {{0, 0.5F}, {1, 0.45F}};
    const Contour left = {{0, 0}, {0, 1}}, post = {{0.25F, 0}, {0.25F, 1}};
    std::multimap<char32_t, Outline> all = {
        {kShortTrill, {zigzag}},
        {kMordent, {zigzag, {{0.52F, -0.2F}, {0.48F, 1.2F}}}},
        {kTurn,
         {{{0.15F, 0.9F},
           {0, 0.5F},
           {0.15F, 0.1F},
           {0.35F, 0.2F},
           {0.65F, 0.8F},
           {0.85F, 0.9F},
           {1, 0.5F},
           {0.85F, 0.1F}}}},
        {kBarRepeat, {{{0, 1}, {1, 0}}, {{0.12F, 0.2F}, {0.17F, 0.25F}}, {{0.83F, 0.75F}, {0.88F, 0.8F}}}},
        {kQuarterRest, {{{0.1F, 0}, {0.9F, 0.2F}, {0.1F, 0.42F}, {0.9F, 0.62F}, {0, 1}}}},
        {kQuarterRest,
         {{{0.7F, 0}, {0.2F, 0.2F}, {0.8F, 0.35F}, {0.2F, 0.55F}, {0.8F, 0.7F}, {0.2F, 0.85F}, {0.7F, 1}}}},
        {kQuarterRest, {{{0.9F, 0}, {0.1F, 0.4F}, {0.9F, 0.6F}, {0.1F, 1}}}},
        {kQuarterRest, {{{1.2F, 0.15F}, {0.6F, 0.35F}, {0, 0.2F}, {0.5F, 0.9F}}}},
        {kQuarterRest, {{{0, 0.25F}, {0.9F, 0.2F}, {0.1F, 0.8F}, {1.1F, 0.75F}}}},
        {kCClef, {left, post, {{0.95F, 0}, {0.35F, 0.5F}, {0.9F, 1}}}},
        {kCClef, {left, post, {{0.85F, 0}, {0.75F, 0.3F}, {0.4F, 0.5F}, {0.8F, 0.7F}, {0.85F, 1}}}},
        {kCClef,
         {left,
          post,
          {{0.5F, 0}, {0.5F, 0.35F}, {0.7F, 0.45F}, {0.95F, 0.35F}, {0.95F, 0}},
          {{0.5F, 1}, {0.5F, 0.62F}, {0.7F, 0.55F}, {0.95F, 0.62F}, {0.95F, 1}}}},
        {kCClef,
         {left,
          {{0.1F, 0},
           {0.8F, 0.05F},
           {1, 0.25F},
           {0.7F, 0.45F},
           {0.15F, 0.5F},
           {0.8F, 0.55F},
           {1, 0.8F},
           {0.7F, 0.97F},
           {0.1F, 1}}}},
        {kCClef,
         {left,
          post,
          {{0.4F, 0.1F},
           {0.8F, 0},
           {1, 0.2F},
           {0.8F, 0.42F},
           {0.35F, 0.5F},
           {0.8F, 0.58F},
           {1, 0.8F},
           {0.8F, 1},
           {0.4F, 0.9F}}}},
        {kCClef,
         {left, post, {{0.25F, 0.42F}, {0.95F, 0.35F}, {0.95F, 0}}, {{0.25F, 0.6F}, {0.95F, 0.6F}, {0.95F, 1}}}},
        {kWholeRest, {{{0, 0.3F}, {1, 0.3F}, {0, 0.8F}, {1, 0.8F}}}},
        {kHalfRest, {{{0, 0.2F}, {1, 0.2F}, {0, 0.7F}, {1, 0.7F}}}},
    };
    for (const char32_t below : {0, 1}) {
      const auto y = [&](float above) { return below ? 1 - above : above; };
      all.insert({kAccent + below, {{{0, 0}, {1, 0.5F}, {0, 1}}}});
      all.insert({kTenuto + below, {level}});
      all.insert({kAccent + 6 + below, {{{0.6F, 0}, {0.4F, 1}}}});  // Staccatissimo, then marcato.
      all.insert({kAccent + 12 + below, {{{0, y(1)}, {0.5F, y(0)}, {1, y(1)}}}});
      all.insert({kFermata + below,
                  {{{0, y(1)}, {0.1F, y(0.4F)}, {0.35F, y(0)}, {0.65F, y(0)}, {0.9F, y(0.4F)}, {1, y(1)}},
                   {{0.48F, y(0.8F)}, {0.52F, y(0.8F)}}}});
    }
    return all;
  }();
  return kAll;
}

// The dynamics that SMuFL has one code for.
std::string_view letters_of(char32_t code) {
  static constexpr std::array<std::string_view, 30> kLetters = {
      "p",   "m",  "f",  "r",   "s",    "z",   "n",    "pppppp", "ppppp", "pppp",
      "ppp", "pp", "mp", "mf",  "pf",   "ff",  "fff",  "ffff",   "fffff", "ffffff",
      "fp",  "fz", "sf", "sfp", "sfpp", "sfz", "sfzp", "sffz",   "rf",    "rfz"};
  return code >= kPiano && code < kPiano + kLetters.size() ? kLetters[code - kPiano] : "";
}

}  // namespace

const Glyph* sample_of(const Typeface* writer, char32_t code, Random& random) {
  if (!writer) return nullptr;
  const auto samples = std::ranges::equal_range(writer->glyphs, code, {}, &Glyph::code);
  return samples.empty() ? nullptr : &random.pick(samples);
}

Outline Hand::inked(const Glyph& glyph, Point origin, Point scale, Random& random) const {
  constexpr float kWritersPen = 0.22F;
  Outline outline = glyph.outline;
  deform(outline, 0.6F * haste_, random);
  move_points(outline, [&](Point p) { return origin + Point{p.x * scale.x, p.y * scale.y} * 4; });
  embolden(outline, std::clamp((width_ - kWritersPen * scale.y) / 2, -0.03F, 0.05F));
  return outline;
}

void Hand::spell_dynamics(Engraving& engraving) const {
  if (Random(seed_).chance(0.55)) return;
  std::erase_if(engraving.shapes, [&](const Shape& shape) {
    const std::string_view letters = letters_of(shape.code());
    if (!letters.empty())
      engraving.words.push_back(
          {std::string(letters), {shape.box().centre().x, shape.point(0).y}, 2.8F, 0.5F, Words::Kind::italic});
    return !letters.empty();
  });
}

std::optional<Outline> Hand::dynamic(const Shape& shape, const Typeface* writer, Random& random) const {
  const std::string_view letters = letters_of(shape.code());
  const Box room = shape.box();
  Outline outline;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const Glyph* glyph =
        sample_of(writer, kPiano + static_cast<char32_t>(std::string_view("pmfrsz").find(letters[i])), random);
    if (!glyph) return std::nullopt;
    const float x = room.low.x + room.size().x * (static_cast<float>(i) + 0.5F) / static_cast<float>(letters.size());
    std::ranges::move(inked(*glyph, {x, room.centre().y}, {0.85F, 0.85F}, random), std::back_inserter(outline));
  }
  return outline;
}

std::optional<Outline> Hand::write(const Words& words, Random& random) const {
  if (words.text.size() < 5 || inkers_.empty() || random.chance(0.5)) return std::nullopt;
  const Glyph* glyph = sample_of(random.pick(inkers_), kScribble, random);
  if (!glyph) return std::nullopt;
  const float room = 0.5F * words.size * static_cast<float>(words.text.size()),
              width = 4 * box_of(glyph->outline).size().x;
  const float scale = std::clamp(room / width, 0.65F, 1.F);
  return inked(*glyph, words.origin + Point{(0.5F - words.anchor) * width * scale, -0.7F}, {scale, scale}, random);
}

// Fitted roughly to the room that the engraver left.
std::optional<Outline> Hand::sign(const Shape& shape, Random& random) const {
  char32_t code = at_full_size(shape.code());
  if (is_digit(code, kTupletZero)) code += kMeterZero - kTupletZero;
  if (code == kStaccato + 1) code = kStaccato;
  const bool digit = is_digit(code, kMeterZero), exact = is_accidental(code), clef = is_clef(code);
  Random habit(seed_ + (digit ? 0 : is_flagged_rest(code) ? 1 : code));
  const Typeface* inker = inkers_.empty() ? nullptr : inker_ && habit.chance(0.6) ? inker_ : habit.pick(inkers_);
  if (!letters_of(code).empty()) return dynamic(shape, inker, random);

  const Box room = shape.box();
  const Point slip = code == kWholeRest || code == kHalfRest ? Point()
                                                             : stray(exact  ? 0.35F
                                                                     : clef ? 0.3F
                                                                            : 0.55F,
                                                                     random);
  const float source = habit.uniform(), small = code != shape.code() && clef ? 0.8F : shape.size() / 4;
  if (const Glyph* glyph = source < (inker_ ? 0.6F : 0.2F) ? sample_of(inker, code, random) : nullptr) {
    const Point drawn = box_of(glyph->outline).size() * 4;
    const float scale = digit ? room.size().y / drawn.y * habit.uniform(0.75, 1.15) : small * habit.uniform(0.8, 1.15);
    const float narrowed = std::min(scale, std::max(1.8F * room.size().x, 0.8F) / drawn.x);
    return inked(*glyph, Point{room.centre().x, exact || clef ? shape.point(0).y : room.centre().y} + slip * 0.5F,
                 {narrowed, scale}, random);
  }
  const Glyph* glyph = writers_.empty() ? nullptr : sample_of(habit.pick(writers_), code, random);
  const auto [first, end] = skeletons().equal_range(code);
  if (first != end && (!glyph || source > (clef ? 0.65F : 0.8F))) {
    Outline strokes = std::next(first, habit.below(static_cast<int>(std::distance(first, end))))->second;
    const Point scale =
        code == kWholeRest || code == kHalfRest
            ? Point{habit.uniform(0.8, 1.5), 1}
            : Point{habit.uniform(clef ? 0.5 : 0.7, clef ? 1.1 : 1.5), habit.uniform(clef ? 0.7 : 0.55, 1.2)};
    move_points(strokes, [&](Point p) {
      return room.centre() + slip + stray(0.12F, random) +
             Point{(p.x - 0.5F) * room.size().x * scale.x, (p.y - 0.5F) * room.size().y * scale.y};
    });
    return trace(strokes, width_);
  }
  if (!glyph) return std::nullopt;
  Outline strokes = glyph->outline;
  deform(strokes, haste_, random);
  const Point drawn = box_of(strokes).size();
  const float height = room.size().y *
                       (code == kFClef ? habit.uniform(0.75, 1.4) : habit.uniform(code == kCClef ? 0.7 : 0.55, 1.15)) *
                       (1 + random.around(0.2));
  const float width =
      std::clamp(height * drawn.x / std::max(drawn.y, 1e-3F), 0.5F * room.size().x, 1.7F * room.size().x);
  // A flat's bowl and an F clef's curl stay on their lines.
  const float pinned = code == kFlat ? 0.25F : code == kFClef ? -0.3F : 0;
  fit(strokes, room.centre() + Point{0, pinned * (room.size().y - height)} + slip, {width, height});
  return trace(strokes, width_ * (exact ? 0.85F : 1));
}

}  // namespace primavista
