#include "reader/signatures.h"

#include "reader/smoothing.h"

namespace primavista {
namespace {

constexpr int kKeys = 15;
constexpr float kUnannouncedChange = 6;
using Costs = std::array<float, kKeys>;

// From what the networks say of the signature as a whole, and from counting its signs.
Costs signature_costs(std::span<const Symbol* const> signs, int staff) {
  Costs said = {}, costs = {};
  int symbols = 0, fifths = 0;
  float all_ghosts = 0;
  for (const Symbol* symbol : signs) {
    if (symbol->spot.family != Family::key || symbol->spot.staff != staff) continue;
    ++symbols;
    all_ghosts += symbol->cost(Head::real, 0);
    const auto accidental = static_cast<Accidental>(symbol->best(Head::accidental, 4));
    fifths += (accidental == Accidental::sharp) - (accidental == Accidental::flat);
    for (int key = 0; key < kKeys; ++key) said[key] += symbol->cost(Head::key, key);
  }
  for (int key = 0; key < kKeys; ++key) {
    const float counted = std::min(4.F, 2 * static_cast<float>(std::abs(key - 7 - fifths)));
    costs[key] = counted + (symbols == 0 ? counted / 2 : std::min(3.F, said[key] / static_cast<float>(symbols)));
  }
  costs[7] = std::min(costs[7], std::ranges::min(costs) + all_ghosts);
  return costs;
}

bool starts_section(const std::vector<SpottedBar>& bars, std::size_t b) { return b == 0 || bars[b - 1].ends_section(); }

int staves_with_keys(std::span<const Symbol* const> signs) {
  std::bitset<256> staves;
  for (const Symbol* symbol : signs) {
    if (symbol->spot.family == Family::key) staves.set(symbol->spot.staff);
  }
  return static_cast<int>(staves.count());
}

}  // namespace

std::map<const Symbol*, Clef> find_clefs(const std::vector<SpottedBar>& bars, const PartPlan& plan, int staff) {
  constexpr float kRareClef = 0.7F, kOtherOctave = 3, kMostCost = 7;
  constexpr std::size_t kCommonClefs = 5;
  std::vector<const Symbol*> symbols;
  std::vector<Observation<kClefs.size()>> observations;
  for (std::size_t b = 0; b < bars.size(); ++b) {
    const SpottedBar& bar = bars[b];
    for (int i = 0; i < count_of(bar.signs); ++i) {
      const Symbol* symbol = bar.signs[i];
      const Reading* reading = i < bar.carried && b > 0 ? bars[b - 1].reading : bar.reading;
      const std::vector<int>& places = plan.staves.at(reading);
      if (symbol->spot.family != Family::clef || symbol->spot.staff >= places.size() ||
          places[symbol->spot.staff] != staff)
        continue;
      // A change at a line break is announced at the end of the line before.
      const bool restated = bar.starts_system && i >= bar.carried && symbol->spot.x < kOpeningCells;
      auto& observation = observations.emplace_back();
      observation.change_cost = b == 0 && restated ? 0 : !restated ? 0.3F : starts_section(bars, b) ? 1.5F : 3.5F;
      // A ghost can be whichever clef is in force.
      const float most = restated ? kMostCost : std::min(kMostCost, symbol->cost(Head::real, 0));
      for (std::size_t c = 0; c < kClefs.size(); ++c) {
        float cost = symbol->cost(Head::clef, c);
        // A speck passes for the 8 of an octave clef, so one line alone cannot change that.
        for (std::size_t other = 0; other < kClefs.size() && restated; ++other) {
          if (kClefs[other].sign == kClefs[c].sign && kClefs[other].line == kClefs[c].line)
            cost = std::min(cost, symbol->cost(Head::clef, other) + kOtherOctave);
        }
        observation.costs[c] = std::min(most + 0.01F * cost, cost) + (c < kCommonClefs ? 0 : kRareClef);
      }
      symbols.push_back(symbol);
    }
  }
  const std::vector<int> choices = smooth_choices(observations);
  std::map<const Symbol*, Clef> clefs;
  for (std::size_t i = 0; i < symbols.size(); ++i) clefs[symbols[i]] = kClefs[choices[i]];
  return clefs;
}

std::vector<int> find_keys(const std::vector<SpottedBar>& bars, const PartPlan& plan, int staff) {
  std::vector<Observation<kKeys>> observations(bars.size());
  bool opened_with_key = false;
  for (std::size_t b = 0; b < bars.size(); ++b) {
    const SpottedBar& bar = bars[b];
    const std::span signs = std::span(bar.signs).subspan(bar.carried),
                    carried = std::span(bar.signs).first(bar.carried);
    const int staves = bar.reading->staff_count(), shown = staves_with_keys(signs);
    Observation<kKeys>& observation = observations[b];
    observation.change_cost = 1e6F;
    if (!bar.starts_system && 2 * shown <= staves) continue;
    const bool new_section = starts_section(bars, b);
    const bool announced = !bar.starts_system || 2 * staves_with_keys(carried) >= staves;
    observation.change_cost = announced && new_section ? 1 : announced || new_section ? 3 : kUnannouncedChange;
    // Lead sheets often print their key on the first line only.
    const auto shows = [&](Family family) {
      return std::ranges::any_of(signs, [&](const Symbol* symbol) { return symbol->spot.family == family; });
    };
    if (announced || (new_section && (shown > 0 || shows(Family::meter)))) opened_with_key = shown > 0;
    const bool silent = staves == 1 && shown == 0 && opened_with_key;
    if (silent && !shows(Family::clef)) continue;
    const std::vector<int>& places = plan.staves.at(bar.reading);
    for (int s = 0; s < staves; ++s) {
      // The other staves together weigh a little less than its own, since an instrument may transpose.
      const float weight = silent               ? 0.05F
                           : places[s] == staff ? 1
                                                : 0.85F / static_cast<float>(std::max(1, staves - 1));
      const Costs costs = signature_costs(signs, s);
      for (int key = 0; key < kKeys; ++key) observation.costs[key] += weight * costs[key];
    }
  }
  std::vector<int> keys = smooth_choices(observations);
  for (int& key : keys) key -= 7;
  return keys;
}

}  // namespace primavista
