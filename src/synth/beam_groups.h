#pragma once

#include "synth/engraving.h"

namespace primavista {

// The y of a beam's middle at x, less its distance from the outermost beam of its group.
inline float outer_y(const Shape& beam, float x) {
  const Point from = (beam.point(0) + beam.point(3)) * 0.5F, run = beam.point(1) - beam.point(0);
  return from.y + (run.x == 0 ? 0 : (x - from.x) * run.y / run.x) - beam.size();
}

struct BeamGroup {
  Shape outer;  // As it was found.
  std::vector<Shape*> stems;
  std::vector<Shape*> beams;
};

inline std::vector<BeamGroup> beam_groups(std::vector<Shape>& shapes) {
  std::vector<BeamGroup> groups;
  std::vector<Box> boxes;
  for (const Shape& shape : shapes) {
    if (shape.role() != Shape::Role::beam || shape.size() != 0) continue;
    groups.push_back({shape, {}, {}});
    boxes.push_back(shape.box());
  }
  for (Shape& shape : shapes) {
    const bool stem = shape.role() == Shape::Role::stem;
    if (!stem && shape.role() != Shape::Role::beam) continue;
    const float x = stem ? shape.point(1).x : shape.box().centre().x, y = stem ? shape.point(1).y : outer_y(shape, x);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (x < boxes[i].low.x - 0.2F || x > boxes[i].high.x + 0.2F || std::abs(y - outer_y(groups[i].outer, x)) > 0.35F)
        continue;
      (stem ? groups[i].stems : groups[i].beams).push_back(&shape);
      break;
    }
  }
  return groups;
}

}  // namespace primavista
