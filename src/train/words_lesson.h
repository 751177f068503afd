#pragma once

#include <filesystem>
#include <memory>

#include "train/trainer.h"

namespace primavista {

// Teaches the line reader, on lines drawn from a stock folder's words.
std::shared_ptr<const Lesson> words_lesson(const std::filesystem::path& stock);

}  // namespace primavista
