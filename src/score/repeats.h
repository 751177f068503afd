#pragma once

#include "primavista/score.h"

namespace primavista {

struct Passage {
  int bar = 0;
  int pass = 1;  // The first time through its section, or a later one.
};

// The bars as they are played, with repeats and endings. Each is played at least once, whatever signs are missing.
std::vector<Passage> order_of_playing(const Score& score);

}  // namespace primavista
