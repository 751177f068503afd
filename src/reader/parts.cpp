#include "reader/parts.h"

#include <cctype>
#include <utility>

#include "base/text.h"

namespace primavista {
namespace {

// What tells one staff of a system from another.
struct Traits {
  bool joined_above = false;
  bool joined_below = false;
  int clef = -1;
  int last_clef = -1;
  float row = kMiddleRow;  // Of its notes, on average.
  std::string_view label;
};

std::vector<Traits> traits_of(const Reading& reading) {
  std::vector<Traits> result(reading.staff_count());
  for (int staff = 0; staff < count_of(result); ++staff) {
    Traits& traits = result[staff];
    traits.joined_above = staff > 0 && reading.joined[staff - 1];
    traits.joined_below = reading.joined[staff];
    if (staff < count_of(reading.labels)) traits.label = reading.labels[staff];
    std::map<float, int> clefs;
    int notes = 1;
    for (const Symbol& symbol : reading.symbols) {
      if (symbol.spot.staff != staff || symbol.best(Head::real) == 0) continue;
      if (symbol.spot.family == Family::clef) clefs[symbol.spot.x] = symbol.best(Head::clef);
      if (is_note(symbol.spot.family))
        traits.row += (static_cast<float>(symbol.spot.row) - traits.row) / static_cast<float>(++notes);
    }
    if (!clefs.empty())
      std::tie(traits.clef, traits.last_clef) = std::pair(clefs.begin()->second, clefs.rbegin()->second);
  }
  return result;
}

// "Vl. II" can stand for "Violino II": they begin alike, and its letters come in the same order.
bool abbreviates(std::string_view label, std::string_view name) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  if (fold(label[0]) != fold(name[0])) return false;
  auto next = name.begin();
  for (const char c : label) {
    if (c == '.' || c == ' ') continue;
    next = std::find_if(next, name.end(), [&](char other) { return fold(other) == fold(c); });
    if (next++ == name.end()) return false;
  }
  return true;
}

// `slot` is a staff of the score as it was last seen.
float mismatch(const Traits& staff, const Traits& slot) {
  constexpr float kRangeSlack = 2;
  const bool labelled = !staff.label.empty() && !slot.label.empty();
  const bool named = labelled && (abbreviates(staff.label, slot.label) || abbreviates(slot.label, staff.label));
  const int differences = (staff.clef != slot.clef && staff.clef != slot.last_clef) +
                          2 * (staff.joined_below != slot.joined_below) + 2 * (staff.joined_above != slot.joined_above);
  return static_cast<float>(differences - 6 * named) +
         0.05F * std::clamp(std::abs(staff.row - slot.row) - kRangeSlack, 0.F, 6.F);
}

// Keeps the order, and matches as well as it can. Other things equal, upper staves are the absent ones.
std::vector<int> align(const std::vector<Traits>& staves, const std::vector<Traits>& slots) {
  const int count = count_of(staves);
  // costs[i][j] places the first i staves among the first j slots.
  std::vector costs(count + 1, std::vector(slots.size() + 1, 1e6F));
  std::vector placed(count + 1, std::vector<bool>(slots.size() + 1));
  std::ranges::fill(costs[0], 0);
  for (int i = 0; i < count; ++i) {
    for (int j = i; j < count_of(slots); ++j) {
      const float cost = costs[i][j] + mismatch(staves[i], slots[j]);
      placed[i + 1][j + 1] = cost <= costs[i + 1][j];
      costs[i + 1][j + 1] = std::min(costs[i + 1][j], cost);
    }
  }
  std::vector<int> result(count);
  for (int i = count - 1, j = count_of(slots) - 1; i >= 0; --j) {
    if (placed[i + 1][j + 1]) result[i--] = j;
  }
  return result;
}

// The staves of the parts that the user named. The fullest system describes those that it has.
std::vector<Traits> given_slots(const std::vector<Part>& parts, const std::vector<Traits>& fullest) {
  constexpr int kMostStaves = 128;
  std::vector<Traits> slots;
  for (const Part& part : parts) {
    if (part.staves < 1 || part.staves > 3 || count_of(slots) + part.staves > kMostStaves)
      throw Error(concat("A part must have 1 to 3 staves, and a score at most ", kMostStaves, "."));
    for (int i = 0; i < part.staves; ++i) slots.push_back({i > 0, i + 1 < part.staves, -1, -1, kMiddleRow, part.name});
  }
  if (slots.size() < fullest.size())
    throw Error(concat("The parts given have fewer staves than the ", fullest.size(), " of the fullest system."));
  const std::vector<int> places = align(fullest, slots);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::string_view name = std::exchange(slots[places[i]], fullest[i]).label;
    if (fullest[i].label.empty()) slots[places[i]].label = name;
  }
  return slots;
}

void check_places(const std::vector<int>& places, int staves, int slots) {
  if (count_of(places) != staves || places.front() < 0 || places.back() >= slots ||
      std::ranges::adjacent_find(places, std::greater_equal()) != places.end())
    throw Error(concat("A hint for a system must name ", staves, " of the score's ", slots, " staves, from the top."));
}

}  // namespace

PartPlan plan_parts(const std::vector<Reading>& systems, const Hints& hints) {
  std::map<std::vector<bool>, int> patterns;
  for (const Reading& system : systems) ++patterns[system.joined];
  const Reading& full = *std::ranges::max_element(
      systems, {}, [&](const Reading& system) { return std::pair(system.staff_count(), patterns[system.joined]); });
  PartPlan plan{hints.parts, {}};
  for (int staff = 0; hints.parts.empty() && staff < full.staff_count(); staff += plan.parts.back().staves)
    plan.parts.push_back({"", full.is_keyboard(staff) ? 2 : 1});
  std::vector<Traits> slots = hints.parts.empty() ? traits_of(full) : given_slots(hints.parts, traits_of(full));
  for (const auto& [system, places] : hints.staves) {
    if (system < 0 || system >= count_of(systems))
      throw Error(concat("A hint is for a system that is not among the ", systems.size(), " read."));
    check_places(places, systems[system].staff_count(), count_of(slots));
  }
  for (int i = 0; i < count_of(systems); ++i) {
    const std::vector<Traits> staves = traits_of(systems[i]);
    const std::vector<int>& places = plan.staves[&systems[i]] =
        hints.staves.contains(i) ? hints.staves.at(i) : align(staves, slots);
    for (std::size_t s = 0; s < staves.size(); ++s) {
      Traits& slot = slots[places[s]];
      slot.last_clef = staves[s].last_clef;
      slot.row = (slot.row + staves[s].row) / 2;
      if (slot.label.empty()) slot.label = staves[s].label;
    }
  }
  return plan;
}

}  // namespace primavista
