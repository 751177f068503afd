// Where results go.
#pragma once

#include <filesystem>
#include <iostream>
#include <vector>

#include "primavista/formats.h"

namespace primavista {

// The pages of one score, and where it goes; standard output if nowhere.
struct Job {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
};

// These two throw usage errors.
void refuse_overwriting(const std::vector<Job>& jobs);
Format output_format(const std::filesystem::path& output);

// Prints "lead: one, two." unless there is nothing to list.
void warn(const std::string& lead, const std::set<std::string>& things, std::ostream& messages = std::cerr);

void emit(std::string_view text, const std::filesystem::path& output);

// Writes the tunes, and warns of what the format cannot hold.
void emit(std::span<const Score> tunes, Format format, const std::filesystem::path& output,
          std::ostream& messages = std::cerr);
inline void emit(const Score& score, Format format, const std::filesystem::path& output) {
  emit({&score, 1}, format, output);
}

}  // namespace primavista
