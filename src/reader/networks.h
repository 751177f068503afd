#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "symbols/tokens.h"

namespace primavista {

class LineNetwork;

// The model file. Its version stands for the label set and the strip's geometry too.
struct ModelFile {
  static constexpr std::string_view kKind = "model";
  static constexpr int kVersion = 1;

  std::string spotter;      // ONNX. Input "cells"; outputs "heat" and "features0" to "features2".
  std::string interpreter;  // ONNX. Inputs "tokens", "angles" and "bias"; outputs "logits" and "links".

  void fields(auto& archive) { archive(spotter, interpreter); }
};

// Whatever runs the two networks. Any number of threads may call at once.
class Networks {
 public:
  struct Maps {
    std::vector<float> heat;                               // [family][row][column], logits.
    std::array<std::vector<float>, kLevelCount> features;  // [row][column][channel]
  };
  struct Answers {
    std::vector<float> logits;  // [token][kLogitCount]
    std::vector<float> links;   // [link][token][token], logits.
  };

  virtual ~Networks() = default;
  virtual Maps spot(std::span<const std::uint8_t> cells) const = 0;
  virtual Answers interpret(std::span<const float> tokens, const Geometry& geometry) const = 0;

  // Null if words cannot be read.
  virtual const LineNetwork* line_reader() const { return nullptr; }
};

}  // namespace primavista
