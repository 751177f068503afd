#include "reader/reading.h"

#include "base/text.h"

namespace primavista {
namespace {

constexpr int kMostSymbolsInSystem = 4000;

}  // namespace

void Reading::set_answers(std::span<const Spot> spots, const Networks::Answers& answers) {
  const std::size_t count = spots.size();
  symbols.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    symbols[i].spot = spots[i];
    for (int head = 0; head < kHeadCount; ++head) {
      const auto logits = std::span(answers.logits).subspan(i * kLogitCount + kClassOffsets[head], kClassCounts[head]);
      const float top = std::ranges::max(logits);
      float total = 0;
      for (const float logit : logits) total += std::exp(logit - top);
      const float offset = top + std::log(total);
      std::ranges::transform(logits, symbols[i].costs.begin() + kClassOffsets[head],
                             [&](float logit) { return offset - logit; });
    }
  }
  links_.resize(answers.links.size());
  std::ranges::transform(answers.links, links_.begin(), [](float logit) {
    return static_cast<std::int8_t>(8 * std::clamp(logit, kUnlinked, -kUnlinked));
  });
}

float Reading::link(Link link, const Symbol& a, const Symbol& b) const {
  if (!link_applies(link, a.spot, b.spot)) return kUnlinked;
  const std::size_t count = symbols.size(), i = &a - symbols.data(), j = &b - symbols.data();
  const std::int8_t* table = &links_[static_cast<std::size_t>(link) * count * count];
  return static_cast<float>(table[i * count + j] + table[j * count + i]) / 16;
}

void SpottedStrip::add(const Spot& spot, const Networks::Maps& maps) {
  const int columns = count_of(maps.heat) / (kFamilyCount * kRows);
  spots.push_back(spot);
  for (int level = 0; level < kLevelCount; ++level) {
    const std::ptrdiff_t channels = kLevelChannels[level];
    for (int tap = 0; tap < kLevelTaps[level]; ++tap) {
      const auto first = maps.features[level].begin() + channels * tap_cell(spot, level, tap, columns);
      features.insert(features.end(), first, first + channels);
    }
  }
  features.resize(features.size() + kIdentityWidth);
}

SpottedStrip spot_strip(const Networks& networks, const Image& strip, int staff, float stretch) {
  const Networks::Maps maps = networks.spot(cells_of(strip));
  SpottedStrip result;
  for (const Spot& spot : find_spots(maps.heat, staff, 3 * strip.width / kCellPx)) {
    result.add(spot, maps);
    result.spots.back().x *= stretch;
  }
  return result;
}

void interpret_strips(const Networks& networks, std::span<const SpottedStrip> strips, Reading& reading) {
  std::vector<Spot> spots;
  std::vector<float> tokens;
  for (const SpottedStrip& strip : strips) {
    spots.insert(spots.end(), strip.spots.begin(), strip.spots.end());
    tokens.insert(tokens.end(), strip.features.begin(), strip.features.end());
  }
  if (spots.empty()) return;
  if (spots.size() > kMostSymbolsInSystem)
    throw Error(concat("a system has more than ", kMostSymbolsInSystem, " symbols."));
  const Geometry geometry = geometry_of(spots, count_of(spots));
  for (std::size_t i = 0; i < spots.size(); ++i) {
    std::copy_n(&geometry.identity[i * kIdentityWidth], kIdentityWidth,
                &tokens[(i + 1) * kTokenWidth - kIdentityWidth]);
  }
  reading.set_answers(spots, networks.interpret(tokens, geometry));
}

}  // namespace primavista
