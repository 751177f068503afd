// The live spines of a Humdrum file, through its splits, joins and exchanges.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

using Fields = std::vector<std::string_view>;

struct Spine {
  enum class Type : std::uint8_t { kern, dynamics, lyrics, chords, other };
  Type type = Type::other;
  int staff = 0;  // A spine of dynamics, lyrics or chords belongs to the staff on its left.
  int verse = 0;
  Fraction busy_until = {};
  bool is_new = false;  // It was just split off, joined or moved, and need not wait for its last note to end.
  std::array<int, 2> open_beams = {};  // Of full-size notes, and of grace notes.
  bool cue = false, tuplets_shown = true, tremolo = false;
  Fraction scale = 1;  // Of printed durations.
  HeadShape head = HeadShape::oval;
  std::map<int, HeadShape> next_heads = {};  // By note of the next chord, from 1; 0 is for all.
  std::string next_text = {};                // Of the next chord symbol.
};

class Spines {
 public:
  // Staves are counted beforehand, as *+ can add one part way. The leftmost spine is the bottom staff.
  explicit Spines(std::string_view text);

  int staff_count() const { return staff_count_; }
  bool have_begun() const { return unopened_ < staff_count_; }

  // Follows a line of interpretations, and notes the kinds of spine that are not read.
  void follow(const Fields& fields, std::set<std::string>& left_out);

  std::vector<Spine> live;

 private:
  Spine open(std::string_view type, std::set<std::string>& left_out);

  int staff_count_ = 0;
  int unopened_ = 0;
  std::map<int, int> verses_;  // By staff.
};

}  // namespace primavista
