#pragma once

#include "synth/outlines.h"

namespace primavista {

// Symbols cut by rule, in shapes that old plates have and today's fonts lack. In ems, with SMuFL's origins.
// Empty for a symbol that has no rule.
Outline cut_punch(char32_t code, Random& random);

}  // namespace primavista
