#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace primavista {

// SplitMix64. Unlike the standard distributions, it gives the same draws with every compiler.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }
  float uniform(double low = 0, double high = 1) {
    return static_cast<float>(low + (high - low) * std::ldexp(static_cast<double>(next() >> 11), -53));
  }
  // Within `reach` of zero, and most often near it.
  float around(double reach) {
    const float half = uniform(-reach / 2, reach / 2);
    return half + uniform(-reach / 2, reach / 2);
  }
  bool chance(double probability) { return uniform() < probability; }
  int below(int limit) { return static_cast<int>(next() % static_cast<std::uint64_t>(limit)); }
  int between(int low, int high) { return low + below(high - low + 1); }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[next() % std::size(items)];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[next() % items.size()];
  }

 private:
  std::uint64_t state_;
};

}  // namespace primavista
