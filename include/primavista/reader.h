#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "primavista/image.h"
#include "primavista/score.h"

namespace primavista {

class Networks;

struct ReadOptions {
  int threads = 0;  // 0 uses every core. The result is the same for any number.
};

struct Transcription {
  Score score;                       // It has no bars if no music was found.
  std::vector<std::string> skipped;  // One sentence for each file or page that gave nothing.
  std::vector<std::string> warnings;
};

// Immutable once made: any number of threads may call read() at once.
class Reader {
 public:
  // Throws Error if the file is not a model that this release can use.
  explicit Reader(const std::filesystem::path& model);

  Transcription read(const Image& page, const ReadOptions& options = {}) const;

  // Every page of every file, in order, as one score. A bad file or page costs only itself.
  Transcription read(std::span<const std::filesystem::path> files, const ReadOptions& options = {}) const;

 private:
  std::shared_ptr<const Networks> networks_;
};

}  // namespace primavista
