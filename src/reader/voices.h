#pragma once

#include <vector>

#include "reader/rhythm_search.h"

namespace primavista {

// Shares one staff's chords out among as few voices as can hold them, grace notes included.
std::vector<std::vector<TimedChord>> find_voices(const SpottedBar& bar, const Timing& timing, int staff);

}  // namespace primavista
