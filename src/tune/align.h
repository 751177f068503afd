// Finds where on a page each symbol of its transcription is.
#pragma once

#include <span>

#include "reader/networks.h"
#include "synth/sample.h"

namespace primavista {

// Labels `systems`, whose strips show the music that `engraved` has, with whatever line breaks and stems. All have the
// same number of staves. Returns the share of the notes that lie where the spotter saw something.
float align(const Networks& networks, std::span<const Engraving> engraved, std::span<Sample> systems);

}  // namespace primavista
