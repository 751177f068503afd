#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engrave/engraver.h"
#include "primavista/formats.h"

namespace primavista {

inline const std::filesystem::path kRoot = PRIMAVISTA_ROOT;

// **kern on one line: a space ends a line, "&" stands for a tab and "+" for the space within a chord.
// The first word decides the number of spines.
Score kern(const std::string& text);
Score kern_melody(const std::string& text);  // In the treble clef.

// Each staff's notes in the order of time, such as "C#4:1/4 D4:1/8 | G2:1/2". Grace notes have length 0.
std::string notes_of(const Score& score);

// Each note with its bar and onset, and each bar's length.
std::vector<std::string> timeline_of(const Score& score);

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

// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace primavista
