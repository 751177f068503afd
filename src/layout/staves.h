#pragma once

#include <vector>

#include "layout/ink.h"
#include "primavista/reader.h"

namespace primavista {

// Five lines that may slope, bend and spread. All lengths are in pixels of the InkPage.
struct StaffCurve {
  struct Knot {
    float x = 0;
    float y = 0;  // Of the middle line.
    float space = 0;
    float weight = 0;  // How clearly the lines were seen here.
    bool operator==(const Knot&) const = default;
  };
  std::vector<Knot> knots;  // From left to right; at least two.
  float left = 0;
  float right = 0;
  std::optional<Omission::Kind> omitted = {};  // Why it is not to be read, if it is not.

  bool operator==(const StaffCurve&) const = default;

  // Beyond its knots, the staff runs straight on.
  Knot at(float x) const;
  Knot centre() const { return at((left + right) / 2); }
  float slope() const { return (knots.back().y - knots.front().y) / (knots.back().x - knots.front().x); }
};

// Top first. Tablature, and scraps of staff too short to follow, are among them as omitted.
std::vector<StaffCurve> find_staves(const InkPage& page);

}  // namespace primavista
