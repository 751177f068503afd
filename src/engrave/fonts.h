#pragma once

#include <filesystem>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

// The outlines of every SMuFL font and Latin text font among `files`.
std::vector<Typeface> load_typefaces(const std::vector<std::filesystem::path>& files);

// Only these glyphs of each font, simplified. Text fonts are scaled so that their capitals are 1 tall.
std::vector<Typeface> load_glyphs(const std::vector<std::filesystem::path>& files, std::u32string_view codes);

}  // namespace primavista
