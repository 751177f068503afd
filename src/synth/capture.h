// What scanners, cameras and files do to a page, after the reader has evened out its paper.
#pragma once

#include "primavista/image.h"
#include "synth/random.h"

namespace primavista {

// Each fault is rare, and 0 is its absence. Lengths are in pixels of a strip.
struct Capture {
  float faded_lines = 0;  // Streaks where the ink or the toner ran low.
  float dark_lines = 0;   // From a dirty roller.
  float ruling = 0;       // Of squared paper.
  float shadow = 0;       // What is left of a shadow's edge.
  float moire = 0;
  float shake = 0;
  float coarseness = 0;  // The size of the original's pixels, if larger than ours.
  bool coarse_and_binary = false;
  float jpeg_step = 0;

  static Capture random(Random& random);
};

// `ink` runs from 0 to 1, and may come back a little outside that.
void capture(Grid<float>& ink, const Capture& faults, Random& random);

}  // namespace primavista
