#include "reader/hints.h"

#include <algorithm>
#include <bit>

#include "base/numbers.h"
#include "base/text.h"

namespace primavista {
namespace {

void check(const Hint& hint, int bars, int staves) {
  if (hint.bar < 0 || hint.bar >= bars)
    throw Error(concat("A hint is for a bar that is not among the ", bars, " read."));
  if (hint.staff < -1 || hint.staff >= staves)
    throw Error(concat("A hint is for a staff that is not among the ", staves, " read."));
  const Clef clef = hint.clef.value_or(Clef());
  if (!contains("GFC", {&clef.sign, 1}) || clef.line < 1 || clef.line > 5 || std::abs(clef.octave) > 2)
    throw Error("A hint's clef must be G, F or C, on one of the five lines.");
  if (std::abs(hint.key.value_or(0)) > 7) throw Error("A hint's key can have at most 7 sharps or flats.");
  const Meter meter = hint.meter.value_or(Meter());
  if (meter.beats < 1 || meter.beats > 32 || meter.unit > 64 ||
      !std::has_single_bit(static_cast<unsigned>(meter.unit)) || meter.unit < 1)
    throw Error("A hint's meter must have 1 to 32 beats, over 1, 2, 4, 8, 16, 32 or 64.");
}

}  // namespace

Corrections corrections_of(const std::vector<Hint>& hints, const std::vector<int>& counts, int staves) {
  std::vector<int> spotted;
  for (int i = 0; i < count_of(counts); ++i) spotted.insert(spotted.end(), counts[i], i);
  Corrections result;
  result.clefs.resize(staves);
  result.keys.resize(staves);
  for (const Hint& hint : hints) {
    check(hint, count_of(spotted), staves);
    const int bar = spotted[hint.bar];
    if (hint.meter) result.meters[bar] = *hint.meter;
    for (int staff = 0; staff < staves; ++staff) {
      if (hint.staff >= 0 && hint.staff != staff) continue;
      if (hint.clef) result.clefs[staff][bar] = *hint.clef;
      if (hint.key) result.keys[staff][bar] = *hint.key;
    }
  }
  return result;
}

void correct_keys(std::vector<int>& keys, const std::map<int, int>& given) {
  const std::vector<int> read = keys;
  for (const auto& [first, key] : given) {
    for (int bar = first; bar < count_of(keys) && read[bar] == read[first]; ++bar) keys[bar] = key;
  }
}

}  // namespace primavista
