#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "synth/engraving.h"

namespace primavista {

// Closed polygons. Ink is wound with positive area, holes the other way.
using Contour = std::vector<Point>;
using Outline = std::vector<Contour>;

float area_of(const Contour& contour);
Box box_of(const Outline& outline);

// Reverses every contour if the outline as a whole is wound the wrong way.
void wind(Outline& outline);

// In ems, with y down.
struct Glyph {
  char32_t code = 0;
  float advance = 0;
  Outline outline;

  void fields(auto& archive) { archive(code, advance, outline); }
};

struct Typeface {
  std::string name;
  bool music = false;
  bool italic = false;
  bool handwritten = false;
  std::vector<Glyph> glyphs;  // By code.

  const Glyph* find(char32_t code) const {
    const auto glyph = std::ranges::lower_bound(glyphs, code, {}, &Glyph::code);
    return glyph != glyphs.end() && glyph->code == code ? &*glyph : nullptr;
  }
  void fields(auto& archive) { archive(name, music, italic, handwritten, glyphs); }
};

}  // namespace primavista
