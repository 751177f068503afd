// Ways to make and reshape outlines.
#pragma once

#include <vector>

#include "synth/engraving.h"
#include "synth/random.h"

namespace primavista {

// Closed polygons. Ink is wound with positive area, holes the other way.
using Contour = std::vector<Point>;
using Outline = std::vector<Contour>;

Box box_of(const Outline& outline);

// Reverses every contour if the outline as a whole is wound the wrong way.
void wind(Outline& outline);

template <class Move>
void move_points(Outline& outline, const Move& move) {
  for (Contour& contour : outline) {
    for (Point& point : contour) point = move(point);
  }
}

void fit(Outline& outline, Point centre, Point size);
void embolden(Outline& outline, float distance);

// A slant, and a slow wave in each direction. The outline is in ems.
void deform(Outline& outline, float strength, Random& random);

// `tilt` raises the right end; a `squareness` under 1 fills out the corners.
Contour oval(float major, float minor, float tilt = 0, float squareness = 1);

Contour disc(Point centre, float radius);

// The band around a path of `steps` pieces; thickness(t) runs with it from 0 to 1.
template <class Path, class Thickness>
Contour band(int steps, const Path& path, const Thickness& thickness) {
  Contour contour(2UL * (steps + 1));
  for (int i = 0; i <= steps; ++i) {
    const float t = static_cast<float>(i) / static_cast<float>(steps);
    const Point side = (path(t + 0.01F) - path(t - 0.01F)).normal() * (thickness(t) / 2);
    contour[i] = path(t) - side;
    contour[contour.size() - 1 - i] = path(t) + side;
  }
  return contour;
}

}  // namespace primavista
