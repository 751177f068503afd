#include "reader/page.h"

#include "base/parallel.h"
#include "layout/strips.h"

namespace primavista {
namespace {

PageReading read_upright(const Networks& networks, const Image& image, int threads) {
  const std::optional<InkPage> page = extract_ink(image);
  if (!page) return {};
  const Layout layout = group_staves(*page, find_staves(*page));

  std::vector<std::pair<int, int>> staves;
  std::vector<std::vector<SpottedStrip>> strips;
  for (const System& system : layout.systems) {
    for (int staff = 0; staff < count_of(system.staves); ++staff) staves.emplace_back(count_of(strips), staff);
    strips.emplace_back(system.staves.size());
  }
  std::vector<Uprights> uprights(strips.size());
  parallel_for(count_of(strips), threads,
               [&](int system) { uprights[system] = find_uprights(*page, layout.systems[system]); });
  parallel_for(count_of(staves), threads, [&](int index) {
    const auto [system, staff] = staves[index];
    const Strip strip = cut_strip(*page, layout.systems[system], uprights[system], staff);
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

// Notes look much the same upside down. Clefs and keys do not, and they belong at the left.
struct Evidence {
  float staves = 0;
  float opened = 0;  // Staves that begin with a clef.
  float signs = 0;   // Clefs, and sharps and flats of keys.
  int notes = 0;
  int sure_notes = 0;

  explicit Evidence(const PageReading& page) {
    for (const Reading& system : page.systems) {
      staves += static_cast<float>(system.staff_count());
      for (const Symbol& symbol : system.symbols) {
        const float real = symbol.probability(Head::real);
        notes += is_note(symbol.spot.family) && real > 0.5F;
        sure_notes += is_note(symbol.spot.family) && real > 0.9F;
        if (symbol.spot.family == Family::clef && symbol.spot.x < kOpeningCells)
          opened += real * symbol.probability(Head::clef, symbol.best(Head::clef));
        if (symbol.spot.family == Family::key && symbol.spot.x < 3 * kOpeningCells) signs += real / 2;
      }
    }
    signs += opened;
  }
  // Other things than music have five lines, and on them the networks will guess.
  bool is_music() const { return opened > 0.6F || (sure_notes >= 4 && 3 * sure_notes > 2 * notes); }
  bool is_upright() const { return staves > 0 && opened > 0.6F * staves; }
};

// A quarter turn clockwise.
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

}  // namespace

PageReading read_page(const Networks& networks, const Image& image, int threads) {
  constexpr float kLeastGain = 0.7F;
  PageReading best = read_upright(networks, image, threads);
  Image other;
  for (int turns = 1; turns < 4 && !Evidence(best).is_upright(); ++turns) {
    other = turned(turns == 1 ? image : other);
    PageReading page = read_upright(networks, other, threads);
    if (Evidence(page).signs > 1.5F * Evidence(best).signs + kLeastGain) best = std::move(page);
  }
  return Evidence(best).is_music() ? best : PageReading();
}

}  // namespace primavista
