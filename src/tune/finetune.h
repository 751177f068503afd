#pragma once

#include <functional>
#include <string>

#include "primavista/metrics.h"
#include "train/trainer.h"

namespace primavista {

struct FinetuneOptions {
  std::filesystem::path folder;  // Of images, each with a transcription of the same name.
  std::filesystem::path from;    // A checkpoint.
  std::filesystem::path model;   // To write. Its checkpoint goes beside it.
  std::filesystem::path stock;   // For synthetic samples. If empty, they are made from the transcriptions.
  double minutes = 10;
};

// On the held-out images.
struct FinetuneResult {
  Errors before;
  Errors after;
};

// Call it before any other thread starts: it engraves in child processes.
FinetuneResult finetune(const FinetuneOptions& options, const std::atomic<bool>& stop,
                        const std::function<void(const std::string&)>& say);

}  // namespace primavista
