#pragma once

#include <vector>

#include "layout/ink.h"

namespace primavista {

// Five lines that may slope, bend and spread. All lengths are in pixels of the InkPage.
struct StaffCurve {
  struct Knot {
    float x = 0;
    float y = 0;  // Of the middle line.
    float space = 0;
    float weight = 0;  // How clearly the lines were seen here.
  };
  std::vector<Knot> knots;  // From left to right; at least two.
  float left = 0;
  float right = 0;

  // Beyond its knots, the staff runs straight on.
  Knot at(float x) const;
  Knot centre() const { return at((left + right) / 2); }
  float slope() const { return (knots.back().y - knots.front().y) / (knots.back().x - knots.front().x); }
};

// Top first.
std::vector<StaffCurve> find_staves(const InkPage& page);

}  // namespace primavista
