#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace primavista {

std::string read_file(const std::filesystem::path& path);

// Writes beside `path` and renames, so that a failure never leaves half a file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace primavista
