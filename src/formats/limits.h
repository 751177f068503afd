// What the readers of every format refuse. docs/formats.md states these limits.
#pragma once

#include "base/text.h"
#include "primavista/score.h"

namespace primavista {

inline constexpr std::size_t kMostBytes = 128 << 20;  // Of a file, and of what an .mxl expands to.
inline constexpr int kMostStaves = 128;
inline constexpr int kMostStaffBars = 1'000'000;
inline constexpr int kMostSpines = 1024;
inline constexpr int kMostVoices = 32;
inline constexpr int kMostVerses = 32;
inline constexpr int kMostInChord = 128;
inline constexpr int kMostEndings = 9;
inline constexpr int kMostBarRests = 9999;
inline constexpr int kMostNesting = 8;
inline constexpr int kMostInTuplet = 1 << 30;
inline constexpr int kMostHeaderLines = 256;
inline constexpr int kLongestNote = 1024;  // In whole notes.

inline void check_staff_count(int count) {
  if (count > kMostStaves) throw Error(concat("There are more than ", kMostStaves, " staves."));
}

inline void check_voice_count(int count) {
  if (count > kMostVoices) throw Error(concat("A staff has more than ", kMostVoices, " voices."));
}

inline void check_bar_count(std::size_t staff_bars) {
  if (staff_bars > kMostStaffBars)
    throw Error(concat("There are more than ", kMostStaffBars, " bars over all staves."));
}

inline Meter checked_meter(int beats, int unit, Meter::Sign sign) {
  if (beats < 1 || beats > 1024 || unit < 1 || unit > 1024) {
    throw Error(concat("The meter ", beats, "/", unit, " is impossible."));
  }
  return {beats, unit, sign};
}

inline Tuplet checked_tuplet(std::int64_t actual, std::int64_t normal) {
  if (std::min(actual, normal) < 1 || std::max(actual, normal) > kMostInTuplet) {
    throw Error(concat("The tuplet ", actual, ":", normal, " is impossible."));
  }
  return actual == normal ? Tuplet() : Tuplet{static_cast<int>(actual), static_cast<int>(normal)};
}

inline bool is_possible(const Tempo& tempo) {
  return tempo.per_minute >= 1 && tempo.per_minute <= 9999 && tempo.beat >= Fraction(1, 128) && tempo.beat <= 4;
}

}  // namespace primavista
