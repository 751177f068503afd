#pragma once

#include <vector>

#include "synth/engraving.h"
#include "synth/hand.h"
#include "synth/random.h"
#include "synth/type_case.h"

namespace primavista {

// Something drawn, in staff spaces.
struct Figure {
  Outline outline;
  Box box;
  bool rigid = false;  // It keeps its shape where the page is stretched.
  float ink = 1;
};

// The weights of lines, in staff spaces, and how far things stray from their places.
struct Pen {
  float staff_line = 0.1F;
  float staff_ink = 1;
  float ledger = 0.16F;
  float stem = 0.11F;
  float barline = 0.15F;
  float line_scale = 1;
  float beam_scale = 1;
  float beam_spread = 1;
  float curve_scale = 1;
  float dot_scale = 1;
  float jitter = 0;
  float ink = 1;
  float pressure = 0;  // The most that a stroke may fall short of that ink.
  std::optional<Hand> hand;

  float thinnest() const { return std::min(stem * ink, 1.3F * staff_line * staff_ink); }

  static Pen printing(Random& random);
  static Pen writing(const std::vector<Typeface>& typefaces, Random& random);
};

// The figures of an engraving that lie near `window`.
std::vector<Figure> draw(const Engraving& engraving, const Box& window, const Pen& pen, TypeCase& type, Random& random);

}  // namespace primavista
