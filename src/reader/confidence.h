// How likely a note or a bar is to be right.
#pragma once

#include "reader/meters.h"

namespace primavista {

// What the networks make it cost to read one note of a chord as it was read, given its clef and key.
float cost_of_note(const Symbol& note, const TimedChord& timed);

float note_confidence(float cost);

// `bar` holds the notes, with their confidence.
float bar_confidence(const SpottedBar& spotted, const MeteredBar& metered, const Bar& bar);

}  // namespace primavista
