#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "symbols/lettering.h"

namespace primavista {

// The line reader's file. Its version stands for the alphabet and the line's geometry too.
struct WordsModelFile {
  static constexpr std::string_view kKind = "model of words";
  static constexpr int kVersion = 1;

  // ONNX. Inputs: "cells", bytes [1][kLineRows][2 * tokens][kLineChannels]; "angles" [1][1][tokens][kHeadWidth];
  // "bias" [1][1][tokens][tokens]. Output: "logits", 2 * tokens * kFrameLogits floats.
  std::string graph;

  void fields(auto& archive) { archive(graph); }
};

// Whatever runs the line reader. Any number of threads may call at once.
class LineNetwork {
 public:
  virtual ~LineNetwork() = default;

  // Returns [frame][kFrameLogits]. There are angles.size() / kHeadWidth tokens.
  virtual std::vector<float> read(std::span<const std::uint8_t> cells, std::span<const float> angles,
                                  std::span<const float> bias) const = 0;
};

}  // namespace primavista
