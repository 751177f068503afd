// The notes of one bar of one ABC voice, as text.
#pragma once

#include <string>

#include "formats/abc_lanes.h"

namespace primavista::abc {

// What a voice's text has said so far.
struct LaneState {
  Clef clef;
  int key = 0;
  bool growing = false;  // Its last hairpin.
};

std::string notes_text(const Lane& lane, int bar, const std::vector<Change<Clef>>& clefs, Clef clef_before,
                       LaneState& state, Fraction unit);

}  // namespace primavista::abc
