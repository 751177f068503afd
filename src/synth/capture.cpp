#include "synth/capture.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/numbers.h"

namespace primavista {
namespace {

// Calls change(value, across[x], down[y]) on every pixel.
template <class Change>
void blend(Grid<float>& ink, const std::vector<float>& across, const std::vector<float>& down, const Change& change) {
  for (int y = 0; y < ink.height; ++y) {
    float* row = ink.row(y);
    for (std::size_t x = 0; x < across.size(); ++x) row[x] = change(row[x], across[x], down[y]);
  }
}

std::vector<float> streaks(int size, float strength, int apart, Random& random) {
  std::vector<float> lines(size);
  for (int i = random.below(apart); i < size; i += random.between(2, 2 * apart))
    std::fill_n(lines.begin() + i, std::min(size - i, random.pick({1, 1, 2})), strength * random.uniform(0.4, 1));
  return lines;
}

template <class Shape>
std::vector<float> periodic(int size, float period, float phase, const Shape& shape) {
  std::vector<float> values(size);
  for (int i = 0; i < size; ++i)
    values[i] = shape(std::cos(phase + 2 * std::numbers::pi_v<float> * static_cast<float>(i) / period));
  return values;
}

void add_shadow(Grid<float>& ink, float depth, Random& random) {
  const float slope = random.around(3), start = random.uniform(0, ink.width), softness = random.uniform(2, 30),
              reach = random.uniform(20, 120);
  for (int y = 0; y < ink.height; ++y) {
    float* row = ink.row(y);
    for (int x = 0; x < ink.width; ++x) {
      const float past = static_cast<float>(x) - start + slope * static_cast<float>(y);
      row[x] += (1 - row[x]) * depth * std::max(0.F, std::min(past / softness, 1 - (past - softness) / reach));
    }
  }
}

void shake(Grid<float>& ink, float length, Random& random) {
  const float angle = random.uniform(0, std::numbers::pi);
  const int right = nearest(length * std::cos(angle)), down = nearest(0.7F * length * std::sin(angle)),
            margin = std::abs(right);
  const Grid<float> sharp = ink;
  for (int y = down; y < ink.height - down; ++y) {
    const float *above = sharp.row(y - down), *below = sharp.row(y + down);
    float* row = ink.row(y);
    for (int x = margin; x < ink.width - margin; ++x)
      row[x] = 0.5F * row[x] + 0.25F * (above[x - right] + below[x + right]);
  }
}

Grid<float> resized(const Grid<float>& image, int width, int height) {
  const auto source = [](int i, int to, int from) {
    const float at =
        std::clamp((static_cast<float>(i) + 0.5F) * static_cast<float>(from) / static_cast<float>(to) - 0.5F, 0.F,
                   static_cast<float>(from) - 1.001F);
    return std::pair(static_cast<int>(at), at - std::floor(at));
  };
  std::vector<std::pair<int, float>> columns(width);
  for (int x = 0; x < width; ++x) columns[x] = source(x, width, image.width);
  Grid<float> result(width, height);
  std::vector<float> line(image.width);
  for (int y = 0; y < height; ++y) {
    const auto [top, share] = source(y, height, image.height);
    const float *upper = image.row(top), *lower = image.row(top + 1);
    for (std::size_t x = 0; x < line.size(); ++x) line[x] = upper[x] + share * (lower[x] - upper[x]);
    std::ranges::transform(columns, result.row(y),
                           [&](auto c) { return line[c.first] + c.second * (line[c.first + 1] - line[c.first]); });
  }
  return result;
}

// Rounds the cosine coefficients of each block of 8 by 8.
void compress(Grid<float>& ink, float step) {
  using Block = std::array<std::array<float, 8>, 8>;
  const auto product = [](const Block& a, const Block& b) {
    Block c = {};
    for (int i = 0; i < 8; ++i) {
      for (int k = 0; k < 8; ++k) {
        for (int j = 0; j < 8; ++j) c[i][j] += a[i][k] * b[k][j];
      }
    }
    return c;
  };
  Block forward, back, steps, block;
  for (int i = 0; i < 64; ++i) {
    const int u = i / 8, x = i % 8;
    back[x][u] = forward[u][x] =
        static_cast<float>(std::cos((2 * x + 1) * u * std::numbers::pi / 16) / std::sqrt(u == 0 ? 8 : 4));
    steps[u][x] = step * static_cast<float>(1 + u + x) / 2;
  }
  for (int top = 0; top + 8 <= ink.height; top += 8) {
    for (int left = 0; left + 8 <= ink.width; left += 8) {
      for (int y = 0; y < 8; ++y) std::copy_n(&ink.at(left, top + y), 8, block[y].begin());
      block = product(product(forward, block), back);
      for (int u = 0; u < 8; ++u) {
        for (int v = 0; v < 8; ++v) block[u][v] = std::rint(block[u][v] / steps[u][v]) * steps[u][v];
      }
      block = product(product(back, block), forward);
      for (int y = 0; y < 8; ++y) std::ranges::copy(block[y], &ink.at(left, top + y));
    }
  }
}

}  // namespace

Capture Capture::random(Random& random) {
  const auto sometimes = [&](double chance, double low, double high) {
    return random.chance(chance) ? random.uniform(low, high) : 0;
  };
  return {sometimes(0.05, 0.3, 0.9),   sometimes(0.04, 0.1, 0.7),  sometimes(0.025, 0.05, 0.3),
          sometimes(0.05, 0.05, 0.35), sometimes(0.03, 0.04, 0.2), sometimes(0.04, 0.8, 2.2),
          sometimes(0.09, 1.1, 1.7),   random.chance(0.2),         sometimes(0.08, 0.03, 0.12)};
}

void capture(Grid<float>& ink, const Capture& faults, Random& random) {
  const auto darken = [](float value, float across, float down) {
    return value + (1 - value) * std::max(across, down);
  };
  const auto add_streaks = [&](float strength, int apart, const auto& change) {
    const float upright = random.chance(0.5) ? 1 : 0;
    const std::vector<float> across = streaks(ink.width, strength * upright, 2 * apart, random);
    blend(ink, across, streaks(ink.height, strength * (1 - upright), apart, random), change);
  };
  if (faults.faded_lines > 0)
    add_streaks(faults.faded_lines, 25,
                [](float value, float across, float down) { return value * (1 - across - down); });
  if (faults.dark_lines > 0) add_streaks(faults.dark_lines, 120, darken);
  if (faults.ruling > 0) {
    const float period = random.uniform(18, 45), phase = random.uniform(0, 7), narrow = period * period / 24;
    const auto line = [&](float cosine) { return faults.ruling * std::max(0.F, 1 - narrow * (1 - cosine)); };
    blend(ink, periodic(ink.width, period, phase, line), periodic(ink.height, period, 3 * phase, line), darken);
  }
  if (faults.shadow > 0) add_shadow(ink, faults.shadow, random);
  if (faults.moire > 0) {
    const float period = random.uniform(2.2, 14), other = random.uniform(2.2, 60);
    blend(ink, periodic(ink.width, period, 0, std::identity()), periodic(ink.height, other, 0, std::identity()),
          [&](float value, float across, float down) {
            return value + (1 - value) * faults.moire * (1 + across * down) / 2;
          });
  }
  if (faults.shake > 0) shake(ink, faults.shake, random);
  if (faults.coarseness > 0) {
    const float size = faults.coarse_and_binary ? std::sqrt(faults.coarseness) : faults.coarseness;
    Grid<float> coarse =
        resized(ink, nearest(static_cast<float>(ink.width) / size), nearest(static_cast<float>(ink.height) / size));
    if (faults.coarse_and_binary && faults.shadow + faults.moire == 0) {
      for (float& value : coarse.values) value = value > 0.3F ? 1 : 0;
    }
    ink = resized(coarse, ink.width, ink.height);
  }
  if (faults.jpeg_step > 0) compress(ink, faults.jpeg_step);
}

}  // namespace primavista
