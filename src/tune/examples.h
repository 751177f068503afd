// A user's images, each with its transcription.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "primavista/score.h"

namespace primavista {

struct Example {
  std::filesystem::path image;
  std::filesystem::path transcription;
  std::vector<Score> tunes;
  bool held_out = false;
};

// Pairs files by their names. Throws Error for a transcription with no image, or with several, and the reverse.
std::vector<Example> find_examples(const std::filesystem::path& folder);

// Whether two scores are settings of one tune, in any key: by title, or by the runs of intervals that they share.
bool same_tune(const Score& a, const Score& b);

// Holds out about a quarter, so that no tune is on both sides. Throws Error if all the images share one tune.
void split_by_tune(std::span<Example> examples);

}  // namespace primavista
