#pragma once

#include <filesystem>

namespace primavista {

// Writes a checkpoint as an int8 model, whose ranges are calibrated on samples from the stock.
void export_model(const std::filesystem::path& stock, const std::filesystem::path& checkpoint,
                  const std::filesystem::path& model);

// The same for the line reader.
void export_words_model(const std::filesystem::path& stock, const std::filesystem::path& checkpoint,
                        const std::filesystem::path& model);

}  // namespace primavista
