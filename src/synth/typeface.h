#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "synth/outlines.h"

namespace primavista {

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
  bool pen_strokes = false;   // Its glyphs are open paths, and it has several for a code.
  std::vector<Glyph> glyphs;  // By code.

  // One writer's signs, as outlines of their ink, several for a code.
  bool is_inked() const { return handwritten && !music && !glyphs.empty() && glyphs[0].code > 0xE000; }

  const Glyph* find(char32_t code) const {
    const auto glyph = std::ranges::lower_bound(glyphs, code, {}, &Glyph::code);
    return glyph != glyphs.end() && glyph->code == code ? &*glyph : nullptr;
  }
  void fields(auto& archive) { archive(name, music, italic, handwritten, pen_strokes, glyphs); }
};

}  // namespace primavista
