#include "layout/turning.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"

namespace primavista {

Image cropped(const Image& image, int left, int top, int width, int height) {
  Image part(width, height);
  for (int y = 0; y < height; ++y) std::copy_n(&image.at(left, top + y), width, part.row(y));
  return part;
}

Image turned(const Image& image) {
  constexpr int kTile = 64;
  Image result(image.height, image.width);
  for (int top = 0; top < image.height; top += kTile) {
    for (int x = 0; x < image.width; ++x) {
      for (int y = top; y < std::min(top + kTile, image.height); ++y)
        result.at(image.height - 1 - y, x) = image.at(x, y);
    }
  }
  return result;
}

// Each patch votes for the direction of its structure tensor.
float find_tilt(const Image& image) {
  constexpr int kPatch = 12, kBins = 90;
  constexpr float kBinsPerRadian = 2 * kBins / std::numbers::pi_v<float>;
  const int stride = std::max(kPatch, std::max(image.width, image.height) / 90);
  std::array<float, kBins> votes = {};
  for (int top = 1; top + kPatch + 1 < image.height; top += stride) {
    for (int left = 1; left + kPatch + 1 < image.width; left += stride) {
      float difference = 0, product = 0, paper = 0;
      for (int y = top; y < top + kPatch; ++y) {
        for (int x = left; x < left + kPatch; ++x) {
          const auto scharr = [&](int right, int down) {
            const auto step = [&](int side) {
              return image.at(x + right + side * down, y + down + side * right) -
                     image.at(x - right + side * down, y - down + side * right);
            };
            return static_cast<float>(10 * step(0) + 3 * (step(-1) + step(1)));
          };
          const float across = scharr(1, 0), down = scharr(0, 1);
          difference += across * across - down * down;
          product += 2 * across * down;
          paper = std::max<float>(paper, image.at(x, y));
        }
      }
      votes[(nearest(std::atan2(product, difference) / 2 * kBinsPerRadian) + 2 * kBins) % kBins] +=
          paper * std::hypot(difference, product);
    }
  }
  float best = 0;
  int degrees = 0;
  for (int bin = -kBins / 2; bin < kBins / 2; ++bin) {
    float near = 0;
    for (int i = -2; i <= 2; ++i) near += votes[(bin + i + kBins) % kBins];
    if (near > best) std::tie(best, degrees) = std::pair(near, bin);
  }
  return static_cast<float>(degrees) / kBinsPerRadian;
}

std::pair<Image, Pose> levelled(const Image& image, float tilt) {
  const float cos = std::cos(tilt), sin = std::sin(tilt);
  const auto width = static_cast<float>(image.width), height = static_cast<float>(image.height);
  const float wide = width * cos + height * std::abs(sin), high = height * cos + width * std::abs(sin);
  const Pose place = {cos, sin, (width - cos * wide + sin * high) / 2, (height - sin * wide - cos * high) / 2};
  const InkPage source{image};
  const auto fill = static_cast<std::uint8_t>(
      std::accumulate(image.values.begin(), image.values.end(), std::size_t{0}) / image.values.size());
  Image result(nearest(wide), nearest(high));
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      const auto [across, down] = place(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
      const bool inside = across >= 0.5F && down >= 0.5F && across < width - 0.5F && down < height - 0.5F;
      result.at(x, y) = inside ? static_cast<std::uint8_t>(source.at(across - 0.5F, down - 0.5F)) : fill;
    }
  }
  return {std::move(result), place};
}

bool is_dark(const Image& image) {
  const auto is_dim = [](std::uint8_t value) { return value < 110; };
  return 2 * std::ranges::count_if(image.values, is_dim) > std::ssize(image.values);
}

}  // namespace primavista
