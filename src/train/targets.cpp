#include "train/targets.h"

#include "synth/sample.h"

namespace primavista {
namespace {

constexpr int kStripHeatSize = kFamilyCount * kRows * kSampleColumns;

// These stand on a staff position, and their row is their meaning.
bool is_pitched(Family family) { return is_note(family) || family == Family::accidental || family == Family::key; }

void add_peak(std::span<float> heat, const Spot& spot) {
  const float across = is_pitched(spot.family) || spot.family == Family::barline ? 0.6F : 1;
  const int rows = spot.family == Family::rest || spot.family == Family::sign ? 2 : 0;
  const auto squared_distance = [&](int column) { return std::pow((static_cast<float>(column) + 0.5F - spot.x) / across, 2.F); };
  for (int row = std::max(0, spot.row - rows); row <= std::min(kRows - 1, spot.row + rows); ++row) {
    for (int column = std::max(0, spot.column() - 2); column <= std::min(kSampleColumns - 1, spot.column() + 2); ++column) {
      const auto down = static_cast<float>(row - spot.row);
      float& value = heat[(static_cast<int>(spot.family) * kRows + row) * kSampleColumns + column];
      value = std::max(value, std::exp((squared_distance(spot.column()) - squared_distance(column) - down * down) / 2));
    }
  }
}

// Later passes are more lenient: a row off, and then the other stem.
bool matches(const Spot& found, const Spot& truth, int pass) {
  const bool kind = found.family == truth.family || (pass == 2 && is_note(found.family) && is_note(truth.family));
  const bool pitched = is_pitched(truth.family);
  const int rows = pitched ? (pass == 1 ? 1 : 0) : 1 + pass;
  return kind && found.staff == truth.staff && std::abs(found.row - truth.row) <= rows &&
         std::abs(found.x - truth.x) <= (pitched || pass == 0 ? 1.4F : 3.F);
}

}  // namespace

Bundle draw_bundle(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, std::uint64_t seed) {
  constexpr int kStavesApart = 20;
  Random random(seed);
  Bundle bundle;
  bundle.heat.resize(static_cast<std::size_t>(kBundleStrips) * kStripHeatSize);
  for (int first = 0; first < kBundleStrips; first = count_of(bundle.staves)) {
    const Sample sample = draw_sample(systems, typefaces, kSampleColumns, kBundleStrips - first, random);
    for (int staff = 0; staff < count_of(sample.strips); ++staff) {
      const std::vector<std::uint8_t> cells = cells_of(sample.strips[staff]);
      bundle.cells.insert(bundle.cells.end(), cells.begin(), cells.end());
      bundle.staves.push_back(first * kStavesApart + staff);
    }
    for (Label label : sample.labels) {
      add_peak(std::span(bundle.heat).subspan(static_cast<std::size_t>(first + label.spot.staff) * kStripHeatSize), label.spot);
      label.spot.staff += first * kStavesApart;
      bundle.labels.push_back(label);
    }
  }
  return bundle;
}

std::vector<Label> match_spots(const Bundle& bundle, std::span<const float> heat_logits) {
  std::vector<Label> tokens;
  for (std::size_t strip = 0; strip < kBundleStrips; ++strip) {
    const int staff = bundle.staves[strip];
    const auto truths = std::ranges::count(bundle.labels, staff, [](const Label& label) { return label.spot.staff; });
    for (const Spot& spot : find_spots(heat_logits.subspan(strip * kStripHeatSize, kStripHeatSize), staff, static_cast<int>(truths) + 16)) {
      tokens.emplace_back().spot = spot;
      tokens.back().set(Head::real, 0);
    }
  }
  std::vector<Label> missed = bundle.labels;
  for (int pass = 0; pass < 3; ++pass) {
    std::erase_if(missed, [&](const Label& truth) {
      const auto token = std::ranges::find_if(tokens, [&](const Label& t) { return t.get(Head::real) == 0 && matches(t.spot, truth.spot, pass); });
      if (token == tokens.end()) return false;
      const Spot found = token->spot;
      *token = truth;
      token->spot = found;
      token->set(Head::real, 1);
      if (is_note(found.family)) token->set(Head::row_error, truth.spot.row - found.row + kMostRowError);
      return true;
    });
  }
  // A reader meets gaps, so one miss in four stays one.
  for (std::size_t i = 0; i < missed.size(); ++i) {
    if (missed[i].spot.column() % 4 != 0) tokens.push_back(missed[i]);
  }
  return tokens;
}

}  // namespace primavista
