// How far a transcription is from the truth. docs/metrics.md defines each figure.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

enum class Metric : std::uint8_t { omr_ned, note, pitch, cer, ser, ler, tedn };
inline constexpr std::array<std::string_view, 7> kMetricNames = {"omr_ned", "note", "pitch", "cer",
                                                                 "ser",     "ler",  "tedn"};
using Metrics = std::bitset<kMetricNames.size()>;

// What OMR-NED's edits are charged to. `note` is the place and the head of a note.
enum class SymbolKind : std::uint8_t {
  note,
  rest,
  accidental,
  dot,
  beam,
  tuplet,
  tie,
  grace,
  mark,
  clef,
  key,
  meter,
  barline,
  ending,
  slur,
  dynamic,
  words,
  chord_symbol,
  lyric,
  staff_group,
  other,
};
inline constexpr std::array<std::string_view, 21> kSymbolKindNames = {
    "note",  "rest",    "accidental", "dot",          "beam",  "tuplet",      "tie",
    "grace", "mark",    "clef",       "key",          "meter", "barline",     "ending",
    "slur",  "dynamic", "words",      "chord_symbol", "lyric", "staff_group", "other"};

struct ErrorCount {
  std::int64_t edits = 0;
  std::int64_t size = 0;

  double percent() const { return 100.0 * static_cast<double>(edits) / static_cast<double>(size > 0 ? size : 1); }
};

// Adding those of several items gives their micro-average.
struct Errors {
  Metrics measured;  // In a sum, for every item.
  std::array<ErrorCount, kMetricNames.size()> counts;
  std::array<ErrorCount, kSymbolKindNames.size()> by_kind;  // They add up to OMR-NED's count.

  const ErrorCount& operator[](Metric metric) const { return counts[static_cast<std::size_t>(metric)]; }
  const ErrorCount& operator[](SymbolKind kind) const { return by_kind[static_cast<std::size_t>(kind)]; }
  Errors& operator+=(const Errors& other);
};

// TEDn's time and memory grow with the product of the two sizes, so it is not measured for a larger tree.
inline constexpr int kMostTreeNodes = 10'000;

// A score with no bars stands for a missing prediction.
Errors compare(const Score& truth, const Score& prediction, Metrics wanted = Metrics().set());

}  // namespace primavista
