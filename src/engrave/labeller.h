#pragma once

#include <vector>

#include "engrave/recorder.h"
#include "primavista/score.h"

namespace primavista {

// One system's display list and labels. Positions, stems, sizes and signs come from what was drawn;
// the rest comes from the notes of `score` that the drawn ones name in their ids.
Engraving label_system(const std::vector<Trace>& traces, const Score& score);

}  // namespace primavista
