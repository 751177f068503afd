#pragma once

#include "words/phrase.h"

namespace primavista {

// Mends a word that is one letter away from a common musical term, unless it was read beyond doubt.
// Returns whether the word now is such a term.
bool mend_term(Phrase& word);

}  // namespace primavista
