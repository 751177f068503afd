// From the voices of an ABC tune to the staves of a score.
#pragma once

#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista::abc {

struct TuneVoice {
  std::string id;
  Part part;
  bool merge = false;  // It shares the staff of the voice before it.
  bool has_clef = false;
  std::vector<Bar> bars;  // Of one staff.
};

// Sets the score's parts and bars. `layout` is the value of %%score, if there is one.
void lay_out(Score& score, std::vector<TuneVoice> voices, std::string_view layout);

}  // namespace primavista::abc
