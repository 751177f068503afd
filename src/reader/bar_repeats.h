// The signs that stand for the last bar, or the last two, played again.
#pragma once

#include <vector>

#include "reader/bars.h"
#include "reader/parts.h"

namespace primavista {

// Sets StaffBar::repeats. There is a bar for each that was spotted.
void mark_bar_repeats(const std::vector<SpottedBar>& spotted, const PartPlan& plan, std::vector<Bar>& bars);

// Copies the notes, which must have their sounding pitch. A sign with nothing to repeat leaves its bar doubtful.
void fill_bar_repeats(Score& score);

}  // namespace primavista
