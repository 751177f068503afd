#pragma once

#include <filesystem>
#include <memory>

#include "reader/networks.h"

namespace primavista {

// Runs a model file with ONNX Runtime. Each call uses the calling thread alone.
std::unique_ptr<Networks> load_networks(const std::filesystem::path& model);

}  // namespace primavista
