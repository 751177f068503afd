#pragma once

#include <vector>

#include "layout/ink.h"

namespace primavista {

// The page cut into upright slices a few staff spaces wide, each averaged along the slope of its lines.
// Within a slice, a staff is five peaks.
struct Slices {
  Grid<float> ink;  // One row for each slice, which runs down the page.
  int width_px = 0;
  int band_px = 0;
  Grid<float> slopes;  // Of the lines in each band of rows, for each slice.
  float slope = 0;     // Of the page as a whole.

  float slope_at(int slice, int y) const { return slopes.at(y / band_px, slice); }

  float centre_x(int slice) const {
    return static_cast<float>(slice * width_px) + static_cast<float>(width_px - 1) / 2;
  }

  // How far a thin line at `y` stands out from the spaces beside it, from 0 to 255.
  float line_at(int slice, float y, float space) const;
};

Slices slice_page(const InkPage& page);

}  // namespace primavista
