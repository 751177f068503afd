#pragma once

#include <filesystem>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

// One typeface for each folder of samples in the HOMUS layout: a class name, then a line "x,y;x,y;..." for each stroke.
std::vector<Typeface> load_writers(const std::vector<std::filesystem::path>& files);

}  // namespace primavista
