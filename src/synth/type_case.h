#pragma once

#include <map>
#include <vector>

#include "synth/random.h"
#include "synth/typeface.h"

namespace primavista {

// One imaginary printer's punches: each symbol is taken from some font, or cut by rule, and then deformed.
// A symbol looks the same every time that the same case is asked for it.
class TypeCase {
 public:
  // A plain case takes everything unchanged from the first font that has it.
  enum class Style : std::uint8_t { plain, printed, handwritten };
  TypeCase(const std::vector<Typeface>& typefaces, std::uint64_t seed, Style style);

  // In the engraving's coordinates.
  Outline music(const Shape& glyph);
  Outline text(const Words& words) const;

 private:
  Outline cut(char32_t code);
  const Glyph* choose(char32_t code, Random& random) const;

  std::uint64_t seed_;
  bool plain_;
  std::vector<const Typeface*> music_;  // The house font first.
  std::array<const Typeface*, 3> text_ = {};
  float mixing_ = 0;
  float deformation_ = 0;
  Point head_scale_ = {1, 1};
  std::map<char32_t, Outline> punches_;
};

}  // namespace primavista
