// Where text may be. Plain geometry is generous here, and the network tells text from what is not.
#pragma once

#include <span>
#include <vector>

#include "layout/staves.h"
#include "primavista/score.h"

namespace primavista {

// A line that runs along a staff. Lengths are in pixels of the ink.
struct Crop {
  int staff = 0;
  float left = 0, right = 0;
  float offset = 0;  // Of the baseline, below the staff's middle line.
  float size = 0;    // The height of a capital.
};

// `symbols` are known to be music.
std::vector<Crop> find_crops(const InkPage& page, std::span<const StaffCurve> staves, std::span<const Region> symbols);

// Widens a crop over ink that goes on along its line, as letters do that touch a slur or a stem, and adds a margin.
Crop widened(const InkPage& page, const StaffCurve& staff, Crop crop);

// Ink, kLineHeight tall and a whole number of tokens wide.
Image cut_line(const InkPage& page, const StaffCurve& staff, const Crop& crop);

}  // namespace primavista
