#pragma once

#include <cmath>
#include <iterator>

namespace primavista {

// The size of a container, as the int that indices here are.
template <class Container>
constexpr int count_of(const Container& items) {
  return static_cast<int>(std::size(items));
}

inline int nearest(double value) { return static_cast<int>(std::lround(value)); }

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

}  // namespace primavista
