#pragma once

#include "primavista/score.h"

namespace primavista {

// 0 if the score begins with a pickup, and otherwise 1. The rest count on from it.
inline int first_bar_number(const Score& score) {
  return score.bars.size() > 1 && score.bars[0].length < score.bars[0].meter.value_or(Meter()).length() ? 0 : 1;
}

}  // namespace primavista
