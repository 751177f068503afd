#pragma once

#include <filesystem>
#include <vector>

namespace primavista {

struct Input {
  std::filesystem::path path;
  std::filesystem::path name;  // Of its result: its stem, after any folders between it and the one that was named.
};

// A folder stands for the images and PDFs in and below it, with page2 before page10. Two files of one
// folder that share a stem keep their extensions in their names.
std::vector<Input> find_inputs(const std::vector<std::filesystem::path>& given);

}  // namespace primavista
