#pragma once

#include <filesystem>
#include <vector>

#include "primavista/formats.h"

namespace primavista {

struct PairOptions {
  std::filesystem::path folder;
  int count = 100;
  Format format = Format::kern;
  double handwritten = 0.5;  // The share of the images.
  bool held_out_only = false;
};

// Writes synthetic photos with their canonical text, in the layout of a Hugging Face image folder: train/ and, for
// held-out works, test/, each with a metadata.jsonl. The text also lies beside each image. Returns how many were
// written.
int write_pairs(const PairOptions& options, const std::filesystem::path& stock,
                const std::vector<std::filesystem::path>& corpus, std::uint64_t seed);

}  // namespace primavista
