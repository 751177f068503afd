#pragma once

#include <filesystem>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

// The outlines of every SMuFL font and Latin text font among `files`.
std::vector<Typeface> load_typefaces(const std::vector<std::filesystem::path>& files);

}  // namespace primavista
