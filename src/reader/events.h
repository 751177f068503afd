// From timed chords and signs to the score's events and directions.
#pragma once

#include <span>
#include <vector>

#include "reader/staff_context.h"
#include "score/slurs.h"

namespace primavista {

// `staff` is a staff of the bar's system, and places[staff] the staff of the score and of `contexts` that it is.
std::vector<Voice> voices_of(const SpottedBar& bar, const MeteredBar& metered, int staff, std::span<const int> places,
                             std::span<const StaffContext> contexts, SlurPairer& slurs);

std::vector<Direction> directions_of(const SpottedBar& bar, const MeteredBar& metered, int staff);

}  // namespace primavista
