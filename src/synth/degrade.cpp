#include "synth/degrade.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "base/numbers.h"

namespace primavista {
namespace {

// Gives the rows of an image, blurred, one at a time. That keeps the work in the cache.
template <int Radius>
class Blur {
 public:
  Blur(const Grid<float>& image, float sigma) : image_(image), line_(image.width + 2 * Radius) {
    for (int i = -Radius; i <= Radius; ++i)
      weights_[i + Radius] = std::exp(static_cast<float>(-i * i) / std::max(2 * sigma * sigma, 0.06F));
    const float sum = std::accumulate(weights_.begin(), weights_.end(), 0.F);
    for (float& weight : weights_) weight /= sum;
  }

  void row(int y, float* target) {
    std::array<const float*, kTaps> sources;
    for (int i = 0; i < kTaps; ++i) sources[i] = image_.row(std::clamp(y + i - Radius, 0, image_.height - 1));
    mix(sources, line_.data() + Radius);
    for (int i = 0; i < kTaps; ++i) sources[i] = line_.data() + i;
    mix(sources, target);
  }

 private:
  static constexpr int kTaps = 2 * Radius + 1;

  void mix(const std::array<const float*, kTaps> sources, float* __restrict target) const {
    const std::array weights = weights_;
    const int width = image_.width;
    for (int x = 0; x < width; ++x) {
      float value = 0;
#pragma GCC unroll 128
      for (int i = 0; i < kTaps; ++i) value += weights[i] * sources[i][x];
      target[x] = value;
    }
  }

  const Grid<float>& image_;
  std::array<float, kTaps> weights_ = {};
  std::vector<float> line_;
};

template <int Radius>
void blur(Grid<float>& image, float sigma) {
  if (sigma < 0.25F) return;
  const Grid<float> sharp = image;
  Blur<Radius> blurred(sharp, sigma);
  for (int y = 0; y < image.height; ++y) blurred.row(y, image.row(y));
}

// Noise of unit variance and one grain size. It is made once; each use takes a different window of it.
class Texture {
 public:
  static constexpr int kWidth = 1024, kHeight = 400;
  static constexpr float kStep = 1.F / 32;

  template <int Radius>
  static Texture make(float sigma) {
    Random random(Radius);
    Grid<float> field(2 * kWidth, kHeight);
    for (float& value : field.values) value = random.uniform(-1, 1);
    blur<Radius>(field, sigma);
    const double power = std::inner_product(field.values.begin(), field.values.end(), field.values.begin(), 0.0);
    const auto scale = static_cast<float>(std::sqrt(static_cast<double>(field.values.size()) / power));
    Grid<std::int8_t> bytes(field.width, field.height);
    std::ranges::transform(field.values, bytes.values.begin(),
                           [&](float value) { return std::clamp(nearest(value * scale / kStep), -127, 127); });
    return Texture(std::move(bytes));
  }

  // At least kWidth values.
  const std::int8_t* row(std::uint64_t window, int y) const {
    return field_.row(static_cast<int>((window / kWidth + y) % kHeight)) + window % kWidth;
  }

 private:
  explicit Texture(Grid<std::int8_t> field) : field_(std::move(field)) {}
  Grid<std::int8_t> field_;
};

struct Textures {
  Texture fine = Texture::make<2>(0.7F);
  Texture medium = Texture::make<5>(2.2F);
  Texture broad = Texture::make<40>(18);
};

const Textures& textures() {
  static const Textures made;
  return made;
}

// Calls change(value, fine, medium, broad) on every pixel of row y.
template <class Change>
void with_noise(std::span<float> row, int y, std::uint64_t window, const Change change) {
  const std::int8_t *fine = textures().fine.row(window, y), *medium = textures().medium.row(window, y),
                    *broad = textures().broad.row(window, y);
  const auto noise = [](std::int8_t steps) { return static_cast<float>(steps) * Texture::kStep; };
  for (int start = 0; start < count_of(row); start += Texture::kWidth) {
    float* __restrict values = &row[start];
    const int count = std::min(Texture::kWidth, count_of(row) - start);
    for (int x = 0; x < count; ++x)
      values[x] = std::min(std::max(change(values[x], noise(fine[x]), noise(medium[x]), noise(broad[x])), 0.F), 1.F);
  }
}

}  // namespace

Wear Wear::random(Random& random, float thinnest) {
  Wear wear;
  if (random.chance(0.12)) return wear;
  const bool binarised = random.chance(0.6);
  wear.spread = random.uniform(0.5, binarised ? 1.9 : 1.3);
  wear.grain = random.uniform(0, binarised ? 0.11 : 0.05);
  wear.mottle = random.chance(0.25) ? random.uniform(0, 0.22) : 0;
  wear.unevenness = random.uniform(0, 0.05);
  const float peak = std::erf(thinnest / (2.83F * wear.spread));
  wear.contrast = binarised ? random.uniform(4, 12) : random.uniform(1, 1.8);
  wear.threshold = binarised ? std::clamp(peak * random.uniform(0.35, 0.92), 0.22F, 0.6F) : random.uniform(0.4, 0.5);
  wear.softness = random.chance(0.3) ? random.uniform(0.3, binarised ? 0.8 : 1.1) : 0;
  wear.capture = Capture::random(random);
  if (!binarised || thinnest < 2.4F) wear.capture.coarse_and_binary = false;
  if (binarised && random.chance(0.75)) return wear;
  wear.creases = random.chance(0.15) ? random.uniform(0, 0.2) : 0;
  wear.ink = random.uniform(random.chance(0.15) ? 0.45 : 0.65, 1.15);
  wear.paper = random.uniform(0, 0.1);
  wear.noise = random.uniform(0, 0.05);
  return wear;
}

Image degrade(const Grid<float>& drawing, const Wear& wear, Random& random) {
  const auto print = [wear](float ink, float fine, float medium, float broad) {
    ink *= 1 - wear.mottle * std::max(0.F, medium + 0.5F * broad);
    // Bare paper takes little noise, or a heavy print would be all specks.
    const float noise = wear.grain * (0.8F * fine + 0.5F * medium) + wear.unevenness * broad;
    return (ink + noise * std::min(1.F, 0.4F + 3 * ink) - wear.threshold) * wear.contrast + 0.5F;
  };
  const auto age = [wear](float ink, float fine, float medium, float broad) {
    const float paper = wear.paper * (1 + 0.4F * broad + 0.2F * medium) +
                        wear.creases * std::max(0.F, 1 - 7 * std::abs(broad + 0.05F * medium));
    return ink * wear.ink + (1 - ink) * paper + wear.noise * fine;
  };
  const std::uint64_t print_window = random.next() >> 8, age_window = random.next() >> 8;
  Blur<4> spread(drawing, wear.spread);
  Grid<float> half(drawing.width / 2, drawing.height / 2);
  std::vector<float> line(drawing.width);
  for (int y = 0; y < 2 * half.height; ++y) {
    spread.row(y, line.data());
    with_noise(line, y, print_window, print);
    float* row = half.row(y / 2);
    for (std::ptrdiff_t x = 0; x < half.width; ++x) row[x] += (line[2 * x] + line[2 * x + 1]) / 4;
  }
  blur<3>(half, wear.softness);
  capture(half, wear.capture, random);
  for (int y = 0; y < half.height; ++y) with_noise({half.row(y), half.row(y) + half.width}, y, age_window, age);
  Image result(half.width, half.height);
  std::ranges::transform(half.values, result.values.begin(),
                         [](float ink) { return static_cast<std::uint8_t>(ink * 255.9F); });
  return result;
}

}  // namespace primavista
