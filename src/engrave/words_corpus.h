#pragma once

#include <filesystem>

#include "synth/words_stock.h"

namespace primavista {

// The fonts and lists in `sources`, as scripts/words-sources lays them out, and the words of the MusicXML `scores`.
WordsStock gather_words(const std::filesystem::path& sources, const std::vector<std::filesystem::path>& scores);

}  // namespace primavista
