// What synthetic lines say.
#pragma once

#include "symbols/lettering.h"
#include "synth/words_stock.h"

namespace primavista {

// In a chord symbol, what lies between these is raised.
inline constexpr char32_t kRaise = '{', kLower = '}';

// Lyrics have a hyphen between syllables, and are longer than any line. A chord is one symbol.
std::u32string random_text(TextKind kind, const WordsStock& stock, Random& random);

// A bar number, a fingering or a page number.
std::u32string random_number(Random& random);

}  // namespace primavista
