// From the voices of a bar as **kern spells them to what they print.
#pragma once

#include "primavista/score.h"

namespace primavista {

// In `Event::tremolo_strokes`, until settle_kern_voice(): the note stands between *tremolo and *Xtremolo.
inline constexpr int kUnderTremolo = -1;

// Each event's `beams_to_next` holds the beams that are open after it. `hooks` are the onsets of part beams.
void settle_kern_voice(Voice& voice, const std::set<Fraction>& hooks);

bool has_same_notes(const StaffBar& a, const StaffBar& b);

// A < or > that nothing ends is the word "cresc." or "dim.".
void name_lone_hairpins(Score& score);

}  // namespace primavista
