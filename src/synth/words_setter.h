// Sets text in one style along a baseline. Lengths are in pixels of the line.
#pragma once

#include "symbols/lettering.h"
#include "synth/words_stock.h"

namespace primavista {

struct SetLetter {
  char32_t code = 0;
  float left = 0;
  float right = 0;
  TextKind kind = TextKind::name;
  std::array<float, kTraitCount> traits = {};
};

class Setter {
 public:
  // `size` is the height of a capital.
  Setter(const WordsStock& stock, TextKind kind, float size, Random& random);

  // Sets text of its kind from `pen` on, moves the pen, and stops before `limit` or, if `overrun`, just past it.
  void set(Outline& page, std::vector<SetLetter>& letters, Point& pen, float limit, bool overrun);

  float size() const { return size_; }

 private:
  bool full() const { return pen_.x >= limit_; }
  void lyrics();
  void chords();
  void foreign();
  void plain(std::u32string_view text);
  void put(char32_t code, float scale = 1, float rise = 0);
  void draw(char32_t code, const Glyph& glyph, float scale, float rise);
  void gap(float width);
  void dash(float length, float rise);
  void label(char32_t code, float left, float right);

  const WordsStock& stock_;
  Random& random_;
  TextKind kind_;
  float size_;
  const Typeface* face_;
  const Typeface* music_;
  float stretch_, slant_, tracking_, word_space_;
  Point weight_;      // How much strokes are thickened, across and down.
  float wobble_ = 0;  // How much letters differ from one to the next.
  bool capitals_ = false, small_capitals_ = false, hollow_ = false;

  Outline* page_ = nullptr;
  std::vector<SetLetter>* letters_ = nullptr;
  Point pen_;
  float limit_ = 0;
  bool overrun_ = false, starts_syllable_ = true;
};

}  // namespace primavista
