#include "reader/parts.h"

namespace primavista {
namespace {

std::vector<Part> parts_of(const Reading& reading) {
  std::vector<Part> parts;
  for (int staff = 0; staff < reading.staff_count(); staff += parts.back().staves)
    parts.push_back({"", reading.is_keyboard(staff) ? 2 : 1});
  return parts;
}

std::vector<int> opening_clefs(const Reading& reading) {
  std::vector<int> clefs(reading.staff_count(), -1);
  std::vector<float> places(clefs.size(), 1e9F);
  for (const Symbol& symbol : reading.symbols) {
    const Spot& spot = symbol.spot;
    if (spot.family != Family::clef || symbol.best(Head::real) == 0 || spot.x > places[spot.staff]) continue;
    places[spot.staff] = spot.x;
    clefs[spot.staff] = symbol.best(Head::clef);
  }
  return clefs;
}

// Keeps the order, and matches joins and clefs as well as it can. Other things equal, upper staves are the absent ones.
std::vector<int> align(const Reading& system, const Reading& full) {
  const int count = system.staff_count(), slots = full.staff_count();
  const std::vector<int> clefs = opening_clefs(system), full_clefs = opening_clefs(full);
  const auto joined_above = [](const Reading& reading, int staff) { return staff > 0 && reading.joined[staff - 1]; };
  // costs[i][j] places the first i staves among the first j slots.
  std::vector costs(count + 1, std::vector(slots + 1, 1000));
  std::ranges::fill(costs[0], 0);
  const auto placed = [&](int i, int j) {
    return costs[i][j] + (clefs[i] != full_clefs[j]) + 2 * (system.joined[i] != full.joined[j]) +
           2 * (joined_above(system, i) != joined_above(full, j));
  };
  for (int i = 0; i < count; ++i) {
    for (int j = i; j < slots; ++j) costs[i + 1][j + 1] = std::min(costs[i + 1][j], placed(i, j));
  }
  std::vector<int> result(count);
  for (int i = count - 1, j = slots - 1; i >= 0; --j) {
    if (costs[i + 1][j + 1] == placed(i, j)) result[i--] = j;
  }
  return result;
}

}  // namespace

PartPlan plan_parts(const std::vector<Reading>& systems) {
  std::map<std::vector<bool>, int> patterns;
  for (const Reading& system : systems) ++patterns[system.joined];
  const Reading& full = *std::ranges::max_element(
      systems, {}, [&](const Reading& system) { return std::pair(system.staff_count(), patterns[system.joined]); });
  PartPlan plan{parts_of(full), {}};
  for (const Reading& system : systems) plan.staves[&system] = align(system, full);
  return plan;
}

}  // namespace primavista
