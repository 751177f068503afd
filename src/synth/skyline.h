#pragma once

#include "synth/engraving.h"

namespace primavista {

// How far each staff's ink reaches up and down, a staff space at a time.
class Skyline {
 public:
  explicit Skyline(const Engraving& engraving) {
    for (const float y : engraving.staves)
      reach_.emplace_back(static_cast<int>(engraving.width) + 1, std::array{y - 2, y + 2});
    for (const Shape& shape : engraving.shapes) {
      const Box box = shape.box();
      if (shape.role() == Shape::Role::barline || shape.role() == Shape::Role::curve || box.size().y > 10) continue;
      const int staff = engraving.nearest_staff(box.centre().y);
      claim(staff, box.low.x, box.high.x, -1, box.low.y);
      claim(staff, box.low.x, box.high.x, 1, box.high.y);
    }
  }

  // `side` is -1 above the staff and 1 below it.
  float edge(int staff, float left, float right, float side) const {
    float edge = -1e9F;
    for (int x = column(left); x <= column(right); ++x) edge = std::max(edge, side * reach_[staff][x][side > 0]);
    return side * edge;
  }

  void claim(int staff, float left, float right, float side, float y) {
    for (int x = column(left); x <= column(right); ++x) {
      float& edge = reach_[staff][x][side > 0];
      edge = side * std::max(side * edge, side * y);
    }
  }

 private:
  int column(float x) const { return std::clamp(static_cast<int>(x), 0, count_of(reach_[0]) - 1); }

  std::vector<std::vector<std::array<float, 2>>> reach_;
};

inline constexpr float kDigitHeight = 0.7F;  // In ems.

// Sets words clear of the staff's ink, and returns their box.
inline Box set_beside(Engraving& engraving, Skyline& skyline, int staff, float side, float gap, Words words) {
  const float width = 0.55F * words.size * static_cast<float>(words.text.size()), height = kDigitHeight * words.size;
  const float left = words.origin.x - words.anchor * width;
  const float near = skyline.edge(staff, left + 0.3F, left + width - 0.3F, side) + side * gap;
  words.origin.y = side < 0 ? near : near + height;
  skyline.claim(staff, left + 0.3F, left + width - 0.3F, side, near + side * height);
  const Box box = {{left, words.origin.y - height}, {left + width, words.origin.y}};
  engraving.words.push_back(std::move(words));
  return box;
}

}  // namespace primavista
