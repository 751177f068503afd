#include "reader/page.h"

#include "base/parallel.h"
#include "layout/strips.h"

namespace primavista {

PageReading read_page(const Networks& networks, const Image& image, int threads) {
  const std::optional<InkPage> page = extract_ink(image);
  if (!page) return {};
  const Layout layout = group_staves(*page, find_staves(*page));

  std::vector<std::pair<int, int>> staves;
  std::vector<std::vector<SpottedStrip>> strips;
  for (const System& system : layout.systems) {
    for (int staff = 0; staff < count_of(system.staves); ++staff) staves.emplace_back(count_of(strips), staff);
    strips.emplace_back(system.staves.size());
  }
  parallel_for(count_of(staves), threads, [&](int index) {
    const auto [system, staff] = staves[index];
    const Strip strip = cut_strip(*page, layout.systems[system], staff);
    strips[system][staff] = spot_strip(networks, strip.ink, staff, strip.stretch);
  });

  PageReading result{std::vector<Reading>(strips.size()), count_of(layout.asides)};
  parallel_for(count_of(strips), threads, [&](int system) {
    result.systems[system].joined = layout.systems[system].joined;
    interpret_strips(networks, strips[system], result.systems[system]);
  });
  std::erase_if(result.systems, [](const Reading& reading) {
    return std::ranges::none_of(reading.symbols,
                                [](const Symbol& s) { return is_timed(s.spot.family) && s.best(Head::real) == 1; });
  });
  if (!result.systems.empty()) result.systems.front().starts_page = true;
  return result;
}

}  // namespace primavista
