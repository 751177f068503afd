// The ways back from a strip to its page's ink, and from there to the image that was given.
#pragma once

#include <array>
#include <vector>

#include "layout/staves.h"
#include "primavista/score.h"

namespace primavista {

// Where a strip was cut. Its x is in the cells of its system, and its rows run from 0 to kRows.
struct StripFrame {
  struct Column {
    float x, y;                   // On the middle line.
    float right_step, down_step;  // For each pixel down the strip.
  };
  std::vector<Column> columns;  // Evenly spaced from x = 0.
  float spacing = 1;
  float left = 0;  // The ends of the staff.
  float right = 0;

  // The upright box, in pixels of the ink, around a box of the strip.
  Region in_ink(const Region& cells) const;
};

// A turn, and then a shift.
struct Pose {
  float cos = 1;
  float sin = 0;
  float x = 0;
  float y = 0;

  std::array<float, 2> operator()(float across, float down) const {
    return {x + cos * across - sin * down, y + sin * across + cos * down};
  }
};

// Where an InkPage lies in its image.
struct InkFrame {
  int page = 0;
  int width = 0;  // Of the image.
  int height = 0;
  int turns = 0;  // Quarter turns clockwise.
  int reduction = 1;
  int left = 0;     // Pixels of ink that were cut off.
  Pose place = {};  // Of that image, if it was cut or levelled from another.

  // It may reach past the edge of the image.
  Region in_image(const Region& ink) const;
};

// A region without a page adds nothing.
Region united(const Region& a, const Region& b);
Region box_of(const Bar& bar);
Region box_of(const StaffCurve& staff);

}  // namespace primavista
