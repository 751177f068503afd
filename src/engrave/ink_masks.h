#pragma once

#include <filesystem>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

// Cuts single signs out of MUSCIMA++ annotation files: one inked typeface for each writer. No layout is kept.
std::vector<Typeface> load_inked_writers(const std::vector<std::filesystem::path>& files);

}  // namespace primavista
