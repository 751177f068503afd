#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace primavista {

struct NamedArray {
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  void fields(auto& archive) { archive(name, shape, values); }
};

// Weights, or the optimiser's state that goes with them.
struct Checkpoint {
  static constexpr std::string_view kKind = "checkpoint";
  static constexpr int kVersion = 1;

  std::int64_t steps = 0;
  std::int64_t strips = 0;  // Trained on so far; it also numbers the next sample's seed.
  std::vector<NamedArray> arrays;

  void fields(auto& archive) { archive(steps, strips, arrays); }
};

inline constexpr float kNormEpsilon = 1e-5F;

}  // namespace primavista
