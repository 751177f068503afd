// The music that comes along when a line of text is cut from a page. Lengths are in pixels of the line.
#pragma once

#include <optional>

#include "synth/typeface.h"

namespace primavista {

// A straight stroke with square ends.
Contour stroke(Point from, Point to, float thickness);

// Adds `outline`, scaled about its origin and moved there.
void stamp(Outline& page, const Outline& outline, Point origin, float scale);

class Debris {
 public:
  Debris(Outline& page, const Typeface& music, float space, Random& random)
      : page_(page), music_(music), space_(space), random_(random) {}

  // From now on, notes and spans are moved up or down to leave these heights free.
  void keep_clear(float top, float bottom) { clear_ = {top, bottom}; }

  // Notes about the height `y`, on a staff whose middle line is there, or on ledger lines.
  void notes(float left, float right, float y, bool on_staff);

  // A slur, a hairpin, a bracket or a dashed line.
  void span(float left, float right, float y);

  // A dynamic, an ornament or the like, from `left` on. Returns where it ends.
  float sign(float left, float y);

  void upright(float x, float top, float bottom);

 private:
  float glyph(char32_t code, Point origin, float scale = 1);
  void make_way(std::size_t first_contour);
  float thin() { return space_ * random_.uniform(0.07, 0.2); }

  Outline& page_;
  const Typeface& music_;
  float space_;
  Random& random_;
  std::optional<std::pair<float, float>> clear_;
};

}  // namespace primavista
