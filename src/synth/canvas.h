#pragma once

#include <span>

#include "primavista/image.h"
#include "synth/engraving.h"

namespace primavista {

// Fills polygons with exact coverage. It is ours because training must draw on hosts that have no graphics library.
class Canvas {
 public:
  Canvas(int width, int height) : steps_(width, height + 2) {}

  // `contour` is in pixels and wound as in an Outline; where ink overlaps, it adds up to at most 1.
  void fill(std::span<const Point> contour, float ink);

  // 0 is paper and 1 full ink.
  Grid<float> finish() &&;

 private:
  void add_edge(Point from, Point to, float ink);

  Grid<float> steps_;  // How coverage changes from each pixel to the one below it.
};

}  // namespace primavista
