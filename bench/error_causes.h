// Sorts the wrong notes of a reading by the stage that made them. These are guesses from the outside: look at the
// crops.
#pragma once

#include <string_view>
#include <vector>

#include "reader/reading.h"

namespace primavista {

// A head that the spotter offered, whatever became of it.
struct Sighting {
  Region region;  // In the image.
  Symbol symbol;
};

struct Fault {
  std::string_view stage;  // layout, spotting, reading, decoding, writing or truth.
  std::string_view symbol;
  Region region;  // Of the note or, for one that is missing, of the gap.
  int bar = 0;    // In the truth, from 0.
  int staff = 0;
};

// One fault for each edit that the judge's note error counts. `written` is `read` after a trip through a file.
std::vector<Fault> find_faults(const Score& truth, const Score& read, const Score& written,
                               std::span<const Sighting> sightings);

}  // namespace primavista
