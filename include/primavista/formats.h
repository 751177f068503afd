// Scores from and to text. Readers throw Error with the line and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

enum class Format : std::uint8_t { kern, musicxml };

// By extension, in any case. Throws Error for one that names no format.
Format format_of(const std::filesystem::path& path);
std::string_view extension_of(Format format);

Score read_score(std::string_view text, Format format);
Score read_score(const std::filesystem::path& path);
std::string write_score(const Score& score, Format format);

// What the score has that write_score() leaves out of this format, such as "tremolos".
std::set<std::string> losses_in(const Score& score, Format format);

}  // namespace primavista
