#pragma once

#include <string>

#include "primavista/score.h"

namespace primavista {

// A Standard MIDI File of format 1: a track of tempos and signatures, then one for each part.
std::string write_midi(const Score& score);
std::set<std::string> midi_losses(const Score& score);

}  // namespace primavista
