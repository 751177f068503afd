#pragma once

#include "primavista/image.h"
#include "synth/capture.h"

namespace primavista {

// What printing, ageing and scanning do to a page. Lengths are in pixels of the drawing, which has
// twice the resolution of a strip.
struct Wear {
  float spread = 0;        // Blur before the ink is cut from the paper.
  float threshold = 0.5F;  // Lower makes the print heavier.
  float contrast = 1;      // 1 keeps greys; more approaches a black-and-white scan.
  float grain = 0;         // Ragged edges.
  float mottle = 0;        // Ink that fails in patches.
  float unevenness = 0;    // Weight that drifts across the page.
  float softness = 0;      // Blur after scaling down, as from a low resolution or a lens.
  float ink = 1;
  float paper = 0;
  float noise = 0;
  float creases = 0;
  Capture capture;

  // Leaves a line of `thinnest` pixels mostly visible.
  static Wear random(Random& random, float thinnest);
};

// Returns ink from 0 to 255, at half the size.
Image degrade(const Grid<float>& drawing, const Wear& wear, Random& random);

}  // namespace primavista
