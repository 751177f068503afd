#pragma once

#include <algorithm>
#include <optional>

#include "primavista/image.h"

namespace primavista {

// A page with its paper and lighting taken away: 0 is paper and 255 full ink.
struct InkPage {
  Image ink;
  int reduction = 1;   // Pixels of the original image to one of `ink`.
  float space_px = 0;  // The commonest distance between staff lines.
  // The next commonest, in pixels of the image, if it comes close. The first may be the grain of a table.
  float rival_space_px = 0;

  // Interpolated; pixel centres are whole numbers, and everything outside is paper.
  float at(float x, float y) const {
    if (!(x >= 0 && y >= 0 && x < static_cast<float>(ink.width - 1) && y < static_cast<float>(ink.height - 1)))
      return 0;
    const int column = static_cast<int>(x), row = static_cast<int>(y);
    const float right = x - static_cast<float>(column), down = y - static_cast<float>(row);
    const auto across = [&](const std::uint8_t* p) {
      return static_cast<float>(p[0]) + right * static_cast<float>(p[1] - p[0]);
    };
    const float upper = across(&ink.at(column, row));
    return upper + down * (across(&ink.at(column, row + 1)) - upper);
  }
};

// Nothing, if the image shows no evenly spaced lines. A `given_space` is used in place of the commonest.
std::optional<InkPage> extract_ink(const Image& image, float given_space = 0);

}  // namespace primavista
