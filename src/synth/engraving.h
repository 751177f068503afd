// The display list: one engraved system, ready to be drawn in any style.
// Lengths are in staff spaces. x counts from the staves' left end, y down from the top staff's middle line.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "symbols/vocabulary.h"

namespace primavista {

struct Point {
  float x = 0;
  float y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, float scale) { return {a.x * scale, a.y * scale}; }
  float length() const { return std::sqrt(x * x + y * y); }
  Point normal() const { return Point{-y, x} * (1 / std::max(length(), 1e-6F)); }
};

inline Point bezier(const std::array<Point, 4>& p, float t) {
  const float u = 1 - t;
  return p[0] * (u * u * u) + p[1] * (3 * u * u * t) + p[2] * (3 * u * t * t) + p[3] * (t * t * t);
}

struct Box {
  Point low = {1e9F, 1e9F};
  Point high = {-1e9F, -1e9F};

  void add(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  bool empty() const { return low.x > high.x; }
  Point centre() const { return (low + high) * 0.5F; }
  Point size() const { return high - low; }
};

// 16 bits a coordinate keep a large corpus small enough to carry to another machine.
class Shape {
 public:
  enum class Role : std::uint8_t {
    // Strokes from point 0 to point 1, `size` thick.
    ledger,
    stem,
    barline,
    line,
    dashes,
    beam,   // Four corners, a long edge first; `size` is how far it lies below the outermost beam of its group.
    curve,  // A cubic Bézier, `size` thick in its middle.
    dot,    // `size` is its diameter.
    glyph,  // The origin, then the low and high corners of its box; `size` is one em.
  };

  Shape() = default;
  Shape(Role role, float size, const std::array<Point, 4>& points, char32_t code = 0)
      : role_(static_cast<std::uint16_t>(role)), code_(static_cast<std::uint16_t>(code)), size_(pack(size * 4)) {
    for (std::size_t i = 0; i < points.size(); ++i) points_[i] = {pack(points[i].x), pack(points[i].y)};
  }

  Role role() const { return static_cast<Role>(role_); }
  char32_t code() const { return code_; }  // In SMuFL.
  float size() const { return static_cast<float>(size_) / kSteps / 4; }
  Point point(int i) const {
    return Point{static_cast<float>(points_[i][0]), static_cast<float>(points_[i][1])} * (1 / kSteps);
  }
  int point_count() const {
    return role() == Role::dot ? 1 : role() <= Role::dashes ? 2 : role() == Role::glyph ? 3 : 4;
  }
  Box box() const {
    Box box;
    for (int i = role() == Role::glyph ? 1 : 0; i < point_count(); ++i) box.add(point(i));
    return box;
  }
  template <class Map>
  Shape mapped(const Map& map) const {
    std::array<Point, 4> points;
    for (int i = 0; i < point_count(); ++i) points[i] = map(point(i));
    return {role(), size(), points, code()};
  }
  Shape moved(Point shift) const {
    return mapped([&](Point p) { return p + shift; });
  }

 private:
  static constexpr float kSteps = 48;
  static std::int16_t pack(float value) {
    return static_cast<std::int16_t>(std::clamp(nearest(value * kSteps), -32767, 32767));
  }

  std::uint16_t role_ = 0;
  std::uint16_t code_ = 0;
  std::int16_t size_ = 0;
  std::array<std::array<std::int16_t, 2>, 4> points_ = {};
};

struct Words {
  enum class Kind : std::uint8_t { upright, italic, fingering };
  std::string text;  // ASCII.
  Point origin;
  float size = 2;
  float anchor = 0;  // The share of the width that lies left of the origin.
  Kind kind = Kind::upright;

  void fields(auto& archive) { archive(text, origin, size, anchor, kind); }
};

struct Engraving {
  float width = 0;
  std::vector<float> staves;  // The y of each middle line.
  std::vector<Shape> shapes;  // Everything but staff lines and words.
  std::vector<Words> words;
  std::vector<Label> labels;  // In cells, which are half spaces.

  Point position(const Spot& spot) const {
    return {spot.x / 2, staves[spot.staff] + static_cast<float>(spot.row - kMiddleRow) / 2};
  }
  int nearest_staff(float y) const {
    return static_cast<int>(std::ranges::min_element(staves, {}, [&](float s) { return std::abs(s - y); }) -
                            staves.begin());
  }
  Box box() const {
    Box box{{0, -2}, {width, staves.back() + 2}};
    for (const Shape& shape : shapes) {
      box.add(shape.box().low);
      box.add(shape.box().high);
    }
    for (const Words& run : words) box.add(run.origin);
    return box;
  }
  void fields(auto& archive) { archive(width, staves, shapes, words, labels); }
};

}  // namespace primavista
