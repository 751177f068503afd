// Training samples, made on the fly from a seed.
#pragma once

#include <span>
#include <vector>

#include "primavista/image.h"
#include "synth/engraving.h"
#include "synth/random.h"
#include "synth/typeface.h"

namespace primavista {

// A stretch of one system, as layout would hand it to the spotter, errors of scale and centring included.
struct Sample {
  std::vector<Image> strips;  // Ink from 0 to 255, one for each staff.
  std::vector<Label> labels;
};

// Picks a system and draws `columns` cells of it, on at most `most_staves` of its staves.
Sample draw_sample(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, int columns,
                   int most_staves, Random& random);

}  // namespace primavista
