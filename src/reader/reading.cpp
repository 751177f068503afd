#include "reader/reading.h"

#include "base/text.h"

namespace primavista {
namespace {

constexpr int kMostSymbolsInSystem = 4000;
constexpr float kFarthestLink = 32;  // In cells.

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
      for (int choice = 0; choice < kClassCounts[head]; ++choice)
        symbols[i].set_cost(static_cast<Head>(head), choice, offset - logits[choice]);
    }
  }
  std::vector<std::size_t> timed;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_timed(spots[i].family)) timed.push_back(i);
  }
  std::ranges::stable_sort(timed, {}, [&](std::size_t i) { return spots[i].x; });
  const auto answer = [&](std::size_t link, std::size_t from, std::size_t to) {
    return std::clamp(answers.links[(link * count + from) * count + to], kUnlinked, -kUnlinked);
  };
  bands_.assign(count, {});
  links_.clear();
  for (int rank = 0; rank < count_of(timed); ++rank) {
    const std::size_t i = timed[rank];
    bands_[i] = {rank, count_of(links_)};
    for (const std::size_t j : std::span(timed).subspan(rank)) {
      if (spots[j].x - spots[i].x > kFarthestLink) break;
      auto& logits = links_.emplace_back();
      for (int link = 0; link < kLinkCount; ++link)
        logits[link] = static_cast<std::int8_t>(4 * (answer(link, i, j) + answer(link, j, i)));
    }
  }
  links_.shrink_to_fit();
}

float Reading::link(Link link, const Symbol& a, const Symbol& b) const {
  if (!link_applies(link, a.spot, b.spot) || std::abs(a.spot.x - b.spot.x) > kFarthestLink) return kUnlinked;
  const auto [left, right] =
      std::ranges::minmax(bands_[&a - symbols.data()], bands_[&b - symbols.data()], {}, &Band::rank);
  return static_cast<float>(links_[left.first + right.rank - left.rank][static_cast<std::size_t>(link)]) / 8;
}

Region Reading::box_of(const Symbol& symbol) const {
  if (frames.empty()) return {};
  const Spot& spot = symbol.spot;
  const StripFrame& frame = frames[spot.staff];
  const bool note = is_note(spot.family);
  const float row = static_cast<float>(spot.row + (note ? symbol.best(Head::row_error) - kMostRowError : 0)) + 0.5F;
  const float across = 1.3F * frame.spacing * kCellPx / kStripWidthStepPx, down = note ? 1 : 3;
  return frame.in_ink({sheet, spot.x - across, row - down, spot.x + across, row + down});
}

Region Reading::box_of(int staff, float left, float right) const {
  if (frames.empty()) return {};
  const StripFrame& frame = frames[staff];
  const auto on_staff = [&](float x) { return std::max(frame.left, std::min(x, frame.right)); };
  return frame.in_ink({sheet, on_staff(left), kMiddleRow - 3.5F, on_staff(right), kMiddleRow + 4.5F});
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
