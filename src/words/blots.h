#pragma once

#include <vector>

#include "primavista/image.h"

namespace primavista {

inline constexpr int kInkLevel = 100;

// Ink that hangs together. Its right and bottom are one past its last pixels.
struct Blot {
  int left = 0, top = 0, right = 0, bottom = 0;
  int area = 0;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
};

std::vector<Blot> find_blots(const Image& ink);

}  // namespace primavista
