// The interpretations of **kern for clefs, keys, meters and tempos.
#pragma once

#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

// What follows "*clef".
Clef parse_kern_clef(std::string_view field);

// Returns whether the field is a key, a meter or a tempo.
bool read_kern_signature(std::string_view field, Bar& bar, int staff);

std::string kern_clef(const Clef& clef);
std::string kern_key(int key);

}  // namespace primavista
