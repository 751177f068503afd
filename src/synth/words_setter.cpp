#include "synth/words_setter.h"

#include <utility>

#include "synth/smufl.h"
#include "synth/words_debris.h"
#include "synth/words_texts.h"

namespace primavista {
namespace {

// In ems of the music font.
Glyph metronome_note(const Typeface& music, char32_t value, Random& random) {
  const Glyph *head = music.find(value == kHalfNote ? smufl::kHalfHead : smufl::kBlackHead),
              *flag = music.find(smufl::kFirstFlag);
  if (!head || !flag) return {};
  Glyph note = *head;
  const Point tip = {head->advance - 0.02F, -random.uniform(0.5, 0.75)};
  note.outline.push_back(stroke({tip.x, -0.04F}, tip, random.uniform(0.03, 0.06)));
  if (value == U'♪') stamp(note.outline, flag->outline, tip, 0.7F);
  note.advance += value == U'♪' ? 0.25F : 0.07F;
  return note;
}

const Typeface& pick_face(const WordsStock& stock, TextKind kind, Random& random) {
  // The shares of modern, book, sans and hand; the rest is fancy.
  constexpr std::array<std::array<float, 4>, kTextKindCount> kShares = {{
      {0.46F, 0.28F, 0.1F, 0.13F},
      {0.5F, 0.3F, 0.07F, 0.11F},
      {0.12F, 0.2F, 0.3F, 0.37F},
      {0.25F, 0.23F, 0.17F, 0.24F},
  }};
  const std::array families = {&stock.modern, &stock.book, &stock.sans, &stock.hand, &stock.fancy};
  std::size_t family = 0;
  for (float left = random.uniform(); family < 4 && (left -= kShares[static_cast<int>(kind)][family]) > 0;) ++family;
  const bool italic = random.chance(kind == TextKind::direction ? 0.65 : 0.14);
  const Typeface* face = &random.pick(*families[family]);
  for (int tries = 0; tries < 8 && face->italic != italic; ++tries) face = &random.pick(*families[family]);
  return *face;
}

// Other ways to print a character of the alphabet.
char32_t printed_form(char32_t code, Random& random) {
  if (code == '\'') return random.pick({U'\'', U'’', U'’', U'’'});
  if (code == '"') return random.pick({U'"', U'“', U'”', U'„'});
  if (code == '-') return random.pick({U'-', U'-', U'-', U'–'});
  if (code == U'°') return random.pick({U'°', U'º'});
  return code == U'♯' && random.chance(0.4) ? '#' : code;
}

}  // namespace

Setter::Setter(const WordsStock& stock, TextKind kind, float size, Random& random)
    : stock_(stock),
      random_(random),
      kind_(kind),
      size_(size),
      face_(&pick_face(stock, kind, random)),
      music_(&random.pick(stock.music)),
      stretch_(std::exp(random.around(0.27))),
      slant_(random.around(face_->handwritten ? 0.35
                           : face_->italic    ? 0.16
                                              : 0.05)),
      tracking_(random.chance(0.3) ? 0 : random.around(0.09)),
      word_space_(random.uniform(0.25, 0.6)) {
  if (kind != TextKind::lyric && kind != TextKind::chord && random.chance(0.1)) {
    tracking_ = random.uniform(0.05, 0.35);
    word_space_ += 2 * tracking_;
  }
  if (face_->italic && random.chance(0.3)) {  // Old italics lean far, and are wide.
    slant_ = random.uniform(0.05, 0.28);
    stretch_ = random.uniform(1, 1.4);
  }
  if (random.chance(0.5)) {
    // Engravers' punches have fat uprights and fine horizontals.
    weight_.x = random.uniform(-0.012, 0.045);
    weight_.y = face_->handwritten ? weight_.x * 0.7F : random.uniform(0.1, 0.7) * weight_.x;
    tracking_ += 1.5F * weight_.x;
  }
  wobble_ = face_->handwritten ? random.uniform(0, 1.3) : random.chance(0.4) ? random.uniform(0, 0.35) : 0;
  capitals_ = kind != TextKind::chord && random.chance(kind == TextKind::name ? 0.22 : 0.025);
  small_capitals_ = kind == TextKind::name && random.chance(0.04);
  hollow_ = kind == TextKind::name && random.chance(0.02);
}

void Setter::set(Outline& page, std::vector<SetLetter>& letters, Point& pen, float limit, bool overrun) {
  page_ = &page;
  letters_ = &letters;
  pen_ = pen;
  limit_ = limit;
  overrun_ = overrun;
  gap(0);
  if (random_.chance(0.025)) {
    foreign();
  } else if (kind_ == TextKind::lyric) {
    lyrics();
  } else if (kind_ == TextKind::chord) {
    chords();
  } else {
    plain(kind_ == TextKind::name && random_.chance(0.15) ? random_number(random_)
                                                          : random_text(kind_, stock_, random_));
    const bool goes_on = kind_ == TextKind::direction && random_.chance(0.1);
    for (const float pace = random_.uniform(0.4, 2.5), rise = random_.uniform(0, 0.35); goes_on && !full();) {
      pen_.x += pace * size_;
      dash(0.35F * size_, rise);
    }
  }
  pen = pen_;
}

void Setter::lyrics() {
  const float spacing = size_ * std::exp(random_.uniform(-1.8, 0.9)), tightest = size_ * random_.uniform(0.03, 0.4);
  const float rise = random_.chance(0.45) ? random_.uniform(0, 0.1) : random_.uniform(0.22, 0.42);
  const float length = size_ * random_.uniform(0.22, 0.6);
  for (const char32_t code : random_text(kind_, stock_, random_)) {
    if (full()) return;
    if (code != ' ' && code != '-') {
      put(code);
      continue;
    }
    const float room = random_.chance(0.06) ? size_ * random_.uniform(2, 7) : spacing * random_.uniform(0.1, 1.9);
    if (code == ' ') {
      if (room > 1.4F * size_ && random_.chance(0.35)) {  // An extender.
        const float end = pen_.x + room - size_ * random_.uniform(0.2, 0.4);
        page_->push_back(stroke(pen_ + Point{0.1F * size_, 0}, {end, pen_.y}, size_ * random_.uniform(0.04, 0.1)));
        label('_', pen_.x, pen_.x + size_);
      }
      gap(std::max(room, tightest));
    } else if (room > 0.45F * size_ || random_.chance(0.6)) {
      const int count = room > 3 * size_ ? random_.between(1, 3) : 1;
      const float shown = std::clamp(room, 0.7F * length, length);
      const float side = std::max(random_.uniform(0, 0.08) * size_, room / static_cast<float>(count + 1) - shown / 2);
      for (int i = 0; i < count; ++i) {
        pen_.x += side;
        dash(shown, rise);
      }
      pen_.x += side;
    }
    starts_syllable_ = true;
  }
}

void Setter::chords() {
  const float raised = random_.chance(0.45) ? random_.uniform(0.2, 0.5) : 0;
  const float reduced = raised > 0 || random_.chance(0.2) ? random_.uniform(0.6, 0.85) : 1;
  if (random_.chance(0.12)) {  // The number of an ending.
    plain(random_.pick({U"1", U"2", U"1.", U"2."}));
    gap(size_ * random_.uniform(0.2, 1.2));
  }
  do {
    bool up = false;
    for (const char32_t code : random_text(kind_, stock_, random_)) {
      if (code == kRaise || code == kLower) {
        up = code == kRaise;
      } else {
        put(code, up ? reduced : 1, up ? raised : 0);
      }
    }
    if (random_.chance(0.25)) return;
    gap(size_ * std::exp(random_.uniform(-0.9, 1.4)));
  } while (pen_.x + size_ < limit_);
}

void Setter::foreign() {
  const Typeface& script = random_.pick(stock_.foreign);
  for (int count = random_.between(2, 24); count > 0; --count) {
    draw(kForeign, random_.pick(script.glyphs), 1, 0);
    if (random_.chance(0.2)) gap(size_ * random_.uniform(0.3, 1.5));
  }
}

void Setter::plain(std::u32string_view text) {
  for (const char32_t code : text) code == ' ' ? gap(size_ * word_space_ * random_.uniform(0.8, 1.3)) : put(code);
}

void Setter::put(char32_t code, float scale, float rise) {
  if (full() || kAlphabet.find(code) == std::u32string_view::npos) return;
  if (capitals_) code = capital(code);
  char32_t form = printed_form(code, random_);
  if (small_capitals_ && capital(code) != code) {
    form = capital(code);
    scale *= 0.75F;
  }
  if (form == U'♩' || form == U'♪' || form == kHalfNote) {
    draw(code, metronome_note(*music_, form, random_), scale * random_.uniform(1.2, 2.1), 0.15F);
  } else if (form == U'♭' || form == U'♯') {
    const Glyph* sign = music_->find(form == U'♭' ? smufl::kFlat : smufl::kSharp);
    const float lift = random_.uniform(0, 0.45) + (form == U'♭' ? 0.1F : 0.35F);
    pen_.x += 0.06F * size_;
    if (sign) draw(code, *sign, scale * random_.uniform(1.2, 1.9), rise + lift * scale);
    pen_.x += 0.06F * size_;
  } else if (const Glyph* glyph = face_->find(form) ? face_->find(form) : face_->find(code)) {
    draw(code, *glyph, scale, rise);
  }
}

void Setter::draw(char32_t code, const Glyph& glyph, float scale, float rise) {
  scale *= size_ * (1 + wobble_ * random_.around(0.16));
  const float width = glyph.advance * scale * stretch_;
  if (full() || (!overrun_ && pen_.x + width > limit_)) {
    limit_ = std::min(limit_, pen_.x);
    return;
  }
  Outline outline = glyph.outline;
  if (wobble_ > 0.35F) deform(outline, wobble_, random_);
  if (weight_.x != 0) {
    const float squeeze = weight_.x / weight_.y;
    move_points(outline, [&](Point p) { return Point{p.x, p.y * squeeze}; });
    embolden(outline, weight_.x);
    move_points(outline, [&](Point p) { return Point{p.x, p.y / squeeze}; });
  }
  if (hollow_) {
    Outline inside = outline;
    embolden(outline, 0.05F);
    for (Contour& contour : inside) std::ranges::reverse(outline.emplace_back(std::move(contour)));
  }
  const Point origin = pen_ + Point{0, size_ * (wobble_ * random_.around(0.12) - rise)};
  move_points(outline, [&](Point p) { return origin + Point{p.x * stretch_ - p.y * slant_, p.y} * scale; });
  std::ranges::move(outline, std::back_inserter(*page_));
  label(code, pen_.x, pen_.x + width);
  pen_.x += width + size_ * (tracking_ + wobble_ * random_.around(0.14));
}

void Setter::gap(float width) {
  if (full()) return;
  if (!letters_->empty() && letters_->back().code != ' ') label(' ', pen_.x + width / 2, pen_.x + width / 2);
  pen_.x += width;
  starts_syllable_ = true;
}

void Setter::dash(float length, float rise) {
  if (pen_.x + length > limit_) {
    limit_ = std::min(limit_, pen_.x);
    return;
  }
  const Point from = pen_ - Point{0, size_ * (rise + wobble_ * random_.around(0.1))};
  page_->push_back(stroke(from, from + Point{length, 0}, size_ * random_.uniform(0.06, 0.14)));
  label('-', pen_.x, pen_.x + length);
  pen_.x += length;
}

void Setter::label(char32_t code, float left, float right) {
  const bool starts = is_letter(code) && std::exchange(starts_syllable_, false);
  letters_->push_back({code,
                       left,
                       right,
                       kind_,
                       {face_->italic ? 1.F : 0.F, starts ? 1.F : 0.F, 4 * (pen_.y - kBaseline) / kCapitalHeight,
                        4 * std::log(size_ / kCapitalHeight)}});
}

}  // namespace primavista
