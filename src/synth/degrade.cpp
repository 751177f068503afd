#include "synth/degrade.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace primavista {
namespace {

template <int Radius>
void blur(Grid<float>& image, float sigma) {
  if (sigma < 0.25F) return;
  std::array<float, 2 * Radius + 1> weights = {};
  for (int i = -Radius; i <= Radius; ++i)
    weights[i + Radius] = std::exp(static_cast<float>(-i * i) / (2 * sigma * sigma));
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.F);
  for (float& weight : weights) weight /= sum;
  const int width = image.width;
  Grid<float> result(width, image.height);
  std::vector<float> line(width + 2 * Radius);
  for (int y = 0; y < image.height; ++y) {
    std::ranges::fill(line, 0.F);
    for (int i = 0; i <= 2 * Radius; ++i) {
      const float* source = image.row(std::clamp(y + i - Radius, 0, image.height - 1));
      const float weight = weights[i];
      for (int x = 0; x < width; ++x) line[x + Radius] += weight * source[x];
    }
    float* target = result.row(y);
    for (int x = 0; x < width; ++x) {
      float value = 0;
      for (int i = 0; i <= 2 * Radius; ++i) value += weights[i] * line[x + i];
      target[x] = value;
    }
  }
  image = std::move(result);
}

// Noise of unit variance and one grain size. It is made once; each use takes a different window of it.
class Texture {
 public:
  static constexpr int kWidth = 2048, kHeight = 768;

  template <int Radius>
  static Texture make(float sigma) {
    Random random(Radius);
    Grid<float> field(2 * kWidth, kHeight);
    for (float& value : field.values) value = random.uniform(-1, 1);
    blur<Radius>(field, sigma);
    const double power = std::inner_product(field.values.begin(), field.values.end(), field.values.begin(), 0.0);
    const auto scale = static_cast<float>(std::sqrt(static_cast<double>(field.values.size()) / power));
    for (float& value : field.values) value *= scale;
    return Texture(std::move(field));
  }

  // At least kWidth values.
  const float* row(std::uint64_t window, int y) const {
    return field_.row(static_cast<int>((window / kWidth + y) % kHeight)) + window % kWidth;
  }

 private:
  explicit Texture(Grid<float> field) : field_(std::move(field)) {}
  Grid<float> field_;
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

// Calls change(value, fine, medium, broad) on every pixel.
template <class Change>
void with_noise(Grid<float>& image, Random& random, const Change& change) {
  const std::uint64_t window = random.next() >> 8;
  for (int y = 0; y < image.height; ++y) {
    const float *fine = textures().fine.row(window, y), *medium = textures().medium.row(window, y),
                *broad = textures().broad.row(window, y);
    for (int start = 0; start < image.width; start += Texture::kWidth) {
      float* row = image.row(y) + start;
      const int count = std::min(Texture::kWidth, image.width - start);
      for (int x = 0; x < count; ++x)
        row[x] = std::min(std::max(change(row[x], fine[x], medium[x], broad[x]), 0.F), 1.F);
    }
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

Image degrade(Grid<float> drawing, const Wear& wear, Random& random) {
  blur<4>(drawing, wear.spread);
  with_noise(drawing, random, [wear](float ink, float fine, float medium, float broad) {
    ink *= 1 - wear.mottle * std::max(0.F, medium + 0.5F * broad);
    // Bare paper takes little noise, or a heavy print would be all specks.
    const float noise = wear.grain * (0.8F * fine + 0.5F * medium) + wear.unevenness * broad;
    return (ink + noise * std::min(1.F, 0.4F + 3 * ink) - wear.threshold) * wear.contrast + 0.5F;
  });
  Grid<float> half(drawing.width / 2, drawing.height / 2);
  for (int y = 0; y < half.height; ++y) {
    const float *upper = drawing.row(2 * y), *lower = drawing.row(2 * y + 1);
    float* row = half.row(y);
    for (std::ptrdiff_t x = 0; x < half.width; ++x)
      row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
  }
  blur<3>(half, wear.softness);
  capture(half, wear.capture, random);
  with_noise(half, random, [wear](float ink, float fine, float medium, float broad) {
    const float paper = wear.paper * (1 + 0.4F * broad + 0.2F * medium) +
                        wear.creases * std::max(0.F, 1 - 7 * std::abs(broad + 0.05F * medium));
    return ink * wear.ink + (1 - ink) * paper + wear.noise * fine;
  });
  Image result(half.width, half.height);
  std::ranges::transform(half.values, result.values.begin(),
                         [](float ink) { return static_cast<std::uint8_t>(ink * 255.9F); });
  return result;
}

}  // namespace primavista
