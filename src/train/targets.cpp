#include "train/targets.h"

#include "synth/specimens.h"

namespace primavista {
namespace {

constexpr int kStripHeatSize = kFamilyCount * kRows * kSampleColumns;

// These stand on a staff position, and their row is their meaning.
bool is_pitched(Family family) { return is_note(family) || family == Family::accidental || family == Family::key; }

void add_peak(std::span<std::uint8_t> heat, const Spot& spot) {
  const float across = is_pitched(spot.family) || spot.family == Family::barline ? 0.6F : 1;
  const int rows = spot.family == Family::rest || spot.family == Family::sign ? 2 : 0;
  const auto squared_distance = [&](int column) {
    return std::pow((static_cast<float>(column) + 0.5F - spot.x) / across, 2.F);
  };
  for (int row = std::max(0, spot.row - rows); row <= std::min(kRows - 1, spot.row + rows); ++row) {
    for (int column = std::max(0, spot.column() - 2); column <= std::min(kSampleColumns - 1, spot.column() + 2);
         ++column) {
      const auto down = static_cast<float>(row - spot.row);
      std::uint8_t& value = heat[(static_cast<int>(spot.family) * kRows + row) * kSampleColumns + column];
      const float height = std::exp((squared_distance(spot.column()) - squared_distance(column) - down * down) / 2);
      value = std::max<int>(value, nearest(255 * height));
    }
  }
}

// Later passes are more lenient: a row off, and then the other stem.
bool matches(const Spot& found, const Spot& truth, int pass) {
  const bool kind = found.family == truth.family || (pass == 2 && is_note(found.family) && is_note(truth.family));
  const bool pitched = is_pitched(truth.family);
  const bool remote = is_note(truth.family) && std::abs(truth.row - kMiddleRow) > 8;  // Its ledger lines may stray far.
  const int rows = !pitched ? 1 + pass : pass == 1 ? 1 + remote : 0;
  return kind && found.staff == truth.staff && std::abs(found.row - truth.row) <= rows &&
         std::abs(found.x - truth.x) <= (pitched || pass == 0 ? 1.4F : 3.F);
}

// What the page often leaves open counts for less.
float weight_of(Head head) {
  using enum Head;
  if (head == voice || head == staff_shift || head == tuplet_start || head == tuplet_stop) return 0.25F;
  if (head == slur_starts || head == slur_stops || head == sign || head >= first_mark) return 0.4F;
  if (head == beams_before || head == beams_after || head == tie_start || head == tie_stop || head == tuplet)
    return 0.6F;
  return head == real || head == value || head == dots || head == accidental || head == row_error ? 1.5F : 1;
}

}  // namespace

Bundle draw_bundle(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces, std::uint64_t seed,
                   std::span<const Sample> specimens) {
  constexpr int kStavesApart = 20;
  Random random(seed);
  Bundle bundle;
  bundle.heat.resize(static_cast<std::size_t>(kBundleStrips) * kStripHeatSize);
  for (int first = 0; first < kBundleStrips; first = count_of(bundle.staves)) {
    const Sample sample = !specimens.empty() && random.chance(0.5)
                              ? crop_specimen(random.pick(specimens), kSampleColumns, kBundleStrips - first, random)
                              : draw_sample(systems, typefaces, kSampleColumns, kBundleStrips - first, random);
    for (int staff = 0; staff < count_of(sample.strips); ++staff) {
      const std::vector<std::uint8_t> cells = cells_of(sample.strips[staff]);
      bundle.cells.insert(bundle.cells.end(), cells.begin(), cells.end());
      bundle.staves.push_back(first * kStavesApart + staff);
    }
    for (Label label : sample.labels) {
      add_peak(std::span(bundle.heat).subspan(static_cast<std::size_t>(first + label.spot.staff) * kStripHeatSize),
               label.spot);
      label.spot.staff += first * kStavesApart;
      bundle.labels.push_back(label);
    }
  }
  return bundle;
}

std::vector<Label> match_spots(const Bundle& bundle, std::span<const std::int8_t> heat_logits) {
  std::vector<Label> tokens;
  std::vector<float> heat(kStripHeatSize);
  for (std::size_t strip = 0; strip < kBundleStrips; ++strip) {
    const int staff = bundle.staves[strip];
    const auto truths = std::ranges::count(bundle.labels, staff, [](const Label& label) { return label.spot.staff; });
    std::ranges::transform(heat_logits.subspan(strip * kStripHeatSize, kStripHeatSize), heat.begin(),
                           [](std::int8_t logit) { return static_cast<float>(logit) / 16; });
    for (const Spot& spot : find_spots(heat, staff, static_cast<int>(truths) + 16)) {
      tokens.emplace_back().spot = spot;
      tokens.back().set(Head::real, 0);
    }
  }
  std::vector<Label> missed = bundle.labels;
  for (int pass = 0; pass < 3; ++pass) {
    std::erase_if(missed, [&](const Label& truth) {
      const auto token = std::ranges::find_if(
          tokens, [&](const Label& t) { return t.get(Head::real) == 0 && matches(t.spot, truth.spot, pass); });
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

Answers answers_for(const std::vector<Label>& tokens, int length) {
  constexpr std::array<float, kLinkCount> kLinkWeights = {0.2F, 0.25F, 0.03F, 0.02F};
  Answers answers;
  answers.classes.resize(static_cast<std::size_t>(length) * kHeadCount);
  answers.class_weights.resize(answers.classes.size());
  for (int a = 0; a < count_of(tokens); ++a) {
    for (int head = 0; head < kHeadCount; ++head) {
      if (tokens[a].classes[head] == Label::kUnset) continue;
      answers.classes[a * kHeadCount + head] = kClassOffsets[head] + tokens[a].classes[head];
      answers.class_weights[a * kHeadCount + head] = weight_of(static_cast<Head>(head));
    }
    for (int b = 0; b < count_of(tokens) && tokens[a].bar >= 0; ++b) {
      if (std::abs(tokens[a].spot.staff - tokens[b].spot.staff) >= kBundleStrips) continue;
      for (int link = 0; link < kLinkCount && a != b && tokens[b].bar >= 0; ++link) {
        if (!link_applies(static_cast<Link>(link), tokens[a].spot, tokens[b].spot)) continue;
        answers.pairs.push_back((link * length + a) * length + b);
        answers.pair_weights.push_back(tokens[a].linked(tokens[b], link) ? kLinkWeights[link] : -kLinkWeights[link]);
      }
    }
  }
  return answers;
}

void count_errors(const Bundle& bundle, const std::vector<Label>& tokens, std::span<const float> logits, Tally& tally) {
  auto missed = std::ranges::count_if(bundle.labels, [](const Label& label) { return is_timed(label.spot.family); });
  tally.notes += static_cast<double>(missed);
  for (std::size_t t = 0; t < tokens.size(); ++t) {
    const auto choice = [&](Head head) {
      const auto index = static_cast<std::size_t>(head);
      const auto classes = logits.subspan(t * kLogitCount + kClassOffsets[index], kClassCounts[index]);
      return std::ranges::max_element(classes) - classes.begin();
    };
    const Label& token = tokens[t];
    if (!is_timed(token.spot.family) || token.get(Head::real) == Label::kUnset || choice(Head::real) == 0) continue;
    tally.ghosts += token.get(Head::real) == 0;
    missed -= token.get(Head::real);
    tally.misread += std::ranges::any_of(
        std::array{Head::row_error, Head::value, Head::dots, Head::size, Head::accidental},
        [&](Head head) { return token.get(head) != Label::kUnset && token.get(head) != choice(head); });
  }
  tally.missed += static_cast<double>(missed);
}

}  // namespace primavista
