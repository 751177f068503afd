#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engrave/engraver.h"
#include "scores.h"

namespace primavista {

// The example minuet in a random key, clef and rhythm, with random signs.
Score random_score(std::uint64_t seed);

Engraver& engraver();

// An empty folder that is removed afterward.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace primavista
