#pragma once

#include <filesystem>
#include <memory>

#include "train/trainer.h"

namespace primavista {

// Teaches the spotter and the interpreter, on samples from a stock folder.
std::shared_ptr<const Lesson> music_lesson(const std::filesystem::path& stock);

}  // namespace primavista
