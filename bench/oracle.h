// The reader with true labels in place of its networks. What it gets wrong is a fault of the code, not of the model.
#pragma once

#include <vector>

#include "engrave/engraver.h"
#include "reader/reading.h"

namespace primavista {

// What perfect networks would answer. Like real ones, they see only what lies within a strip, and one symbol of a
// family in each cell.
Reading true_reading(const Engraving& system, const std::vector<bool>& joined);

// Engraves and draws the score, finds its layout in the image, and decodes the labels.
// The result is empty if the staves that are found are not the ones that were drawn.
Score read_with_oracle(Engraver& engraver, const Score& score, Random* style);

}  // namespace primavista
