#pragma once

#include <filesystem>
#include <memory>

#include "reader/networks.h"

namespace primavista {

// Runs a model file with ONNX Runtime. Each call uses the calling thread alone.
// The line reader's file, if there is one, is opened when words are first read.
std::unique_ptr<Networks> load_networks(const std::filesystem::path& model, const std::filesystem::path& words = {});

}  // namespace primavista
