// What validate() learns from a reader.
#pragma once

#include <span>
#include <string>

#include "primavista/score.h"

namespace primavista {

struct Position {
  int line = 0;     // 0 if it is about the whole file.
  std::string bar;  // As the file numbers it; empty outside bars.

  std::string text() const;  // Such as "line 5, bar 2: ".
};

// What bar arithmetic needs to know of a bar.
struct Measured {
  Measured(const Bar& bar, Position where);

  Position position;
  Fraction length;
  std::optional<Meter> meter;
  bool starts_section;
  bool ends_section;
};

std::vector<Measured> measured(std::span<const Bar> bars, std::span<const Position> positions);

class Findings {
 public:
  void add(const Position& position, std::string_view cause);

  // Every bar fills its meter, except a pickup, the last bar, and short bars that pair up across a section's ends.
  void check_bars(std::span<const Measured> bars);

  std::vector<std::string> messages() const;

 private:
  std::set<std::pair<int, std::string>> found_;  // By line.
};

}  // namespace primavista
