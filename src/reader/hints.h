#pragma once

#include <map>
#include <vector>

#include "primavista/reader.h"

namespace primavista {

// The user's corrections, by the bar as it was spotted: a rest of many bars is one.
struct Corrections {
  std::vector<std::map<int, Clef>> clefs;  // For each staff of the score.
  std::vector<std::map<int, int>> keys;
  std::map<int, Meter> meters;
};

// `counts` has the number of bars that each spotted one stands for. Throws Error for a hint that cannot be followed.
Corrections corrections_of(const std::vector<Hint>& hints, const std::vector<int>& counts, int staves);

// Each given key holds for as long as the one that was read does.
void correct_keys(std::vector<int>& keys, const std::map<int, int>& given);

}  // namespace primavista
