#pragma once

#include <filesystem>
#include <memory>

#include "synth/sample.h"
#include "train/trainer.h"

namespace primavista {

// Teaches the spotter and the interpreter, on samples from a stock folder and from a user's labelled systems.
std::shared_ptr<const Lesson> music_lesson(const std::filesystem::path& stock, std::vector<Sample> specimens = {});

}  // namespace primavista
