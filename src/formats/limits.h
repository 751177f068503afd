// What the readers of every format refuse.
#pragma once

#include "base/text.h"
#include "primavista/score.h"

namespace primavista {

inline constexpr int kMostStaves = 128;

inline void check_staff_count(int count) {
  if (count > kMostStaves) throw Error(concat("There are more than ", kMostStaves, " staves."));
}

inline Meter checked_meter(int beats, int unit, Meter::Sign sign) {
  if (beats < 1 || beats > 1024 || unit < 1 || unit > 1024) {
    throw Error(concat("The meter ", beats, "/", unit, " is impossible."));
  }
  return {beats, unit, sign};
}

}  // namespace primavista
