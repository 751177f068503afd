#pragma once

#include "synth/sample.h"

namespace primavista {

// A stretch of a whole labelled system from a user's own page, a little stretched, slanted and faded.
Sample crop_specimen(const Sample& system, int columns, int most_staves, Random& random);

}  // namespace primavista
