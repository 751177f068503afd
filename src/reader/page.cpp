#include "reader/page.h"

#include "layout/turning.h"
#include "reader/sheets.h"

namespace primavista {
namespace {

// Notes look much the same upside down. Clefs and keys do not, and they belong at the left.
struct Evidence {
  float staves = 0;
  float opened = 0;  // Staves that begin with a clef.
  float signs = 0;   // Clefs, and sharps and flats of keys.
  float steepest = 0;
  int omitted = 0;
  int notes = 0;
  int sure_notes = 0;

  explicit Evidence(const std::vector<Attempt>& attempts) {
    for (const Attempt& attempt : attempts) {
      add(attempt.sheet);
      for (const System& system : attempt.layout.systems)
        steepest = std::max(steepest, std::abs(system.staves[0].slope()));
    }
    signs += opened;
  }
  void add(const Sheet& sheet) {
    omitted += count_of(sheet.omissions);
    signs += static_cast<float>(std::ranges::count(sheet.omissions, Omission::Kind::percussion, &Omission::kind));
    for (const Reading& system : sheet.systems) {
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
  }
  // Other things than music have five lines, and on them the networks will guess.
  bool is_music() const { return opened > 0.6F || is_sure(); }
  bool is_sure() const { return sure_notes >= 4 && 3 * sure_notes > 2 * notes; }
  bool beats(const Evidence& other) const { return signs > 1.5F * other.signs + 0.7F; }
  bool is_upright() const { return staves > 0 && opened > 0.6F * staves; }
};

void add_words(const PageTools& tools, const InkPage& ink, const Layout& layout, Sheet& sheet) {
  const LineNetwork* network = tools.networks.line_reader();
  if (!network) return;
  std::vector<Region> symbols;
  for (const Reading& system : sheet.systems) {
    for (const Symbol& symbol : system.symbols) {
      if (symbol.spot.family != Family::sign && symbol.probability(Head::real) > 0.9F)
        symbols.push_back(system.box_of(symbol));
    }
  }
  sheet.words = read_words(*network, ink, layout.systems, symbols, tools.threads);
  auto label = sheet.words.labels.begin();
  for (Reading& system : sheet.systems) {
    system.labels.assign(label, label + system.staff_count());
    label += system.staff_count();
  }
}

std::vector<Attempt> read_any_way_up(const PageTools& tools, const Image& image, const Pose& place = {}) {
  InkFrame frame = {0, image.width, image.height};
  frame.place = place;
  std::vector<Attempt> best = read_upright(tools, image, frame);
  Image other;
  for (frame.turns = 1; frame.turns < 4 && !Evidence(best).is_upright(); ++frame.turns) {
    other = turned(frame.turns == 1 ? image : other);
    std::vector<Attempt> page = read_upright(tools, other, frame);
    if (Evidence(page).beats(Evidence(best))) best = std::move(page);
  }
  return best;
}

// Staves are followed up to a slope of about 11 degrees. Near that, some may have been lost.
void try_levelling(const PageTools& tools, const Image& image, std::vector<Attempt>& best) {
  constexpr float kLeastTilt = 0.12F;
  constexpr std::size_t kMostPixels = 70e6;
  const Evidence before(best);
  if ((before.is_upright() && before.is_sure() && before.steepest < 0.05F && before.omitted == 0) ||
      image.values.size() > kMostPixels)
    return;
  const float tilt = find_tilt(image);
  // A long strip that is tilted much would grow out of all proportion.
  if (std::abs(tilt) < kLeastTilt || std::max(image.width, image.height) > 10000) return;
  const auto [level, place] = levelled(image, tilt);
  std::vector<Attempt> page = read_any_way_up(tools, level, place);
  const Evidence after(page);
  const bool better = after.beats(before) || after.sure_notes > before.sure_notes || !before.is_music();
  if (after.is_music() && (better || before.steepest > 0.16F)) best = std::move(page);
}

}  // namespace

std::vector<Sheet> read_page(const PageTools& tools, const Image& image) {
  std::vector<Attempt> best = read_any_way_up(tools, image);
  try_levelling(tools, image, best);
  if ((!Evidence(best).is_upright() || !Evidence(best).is_sure()) && is_dark(image)) {
    Image other = image;
    for (std::uint8_t& value : other.values) value = 255 - value;
    std::vector<Attempt> negative = read_upright(tools, other, {0, image.width, image.height});
    if (Evidence(negative).is_upright() && Evidence(negative).sure_notes > Evidence(best).sure_notes)
      best = std::move(negative);
  }
  const bool is_music = Evidence(best).is_music();
  std::vector<Sheet> sheets;
  for (auto& [ink, layout, sheet] : best) {
    if (tools.inspect) tools.inspect(ink, layout);
    sheet.has_staves = !layout.systems.empty();
    if (!is_music) sheet.systems.clear();
    if (!is_music) layout.systems.clear();
    if (tools.text && !sheet.systems.empty()) add_words(tools, ink, layout, sheet);
    sheets.push_back(std::move(sheet));
  }
  return sheets;
}

std::vector<Sheet> read_region(const PageTools& tools, const Image& image, const Region& region) {
  const auto within = [](float at, int size) { return nearest(std::max(0.F, std::min(at, static_cast<float>(size)))); };
  const int left = within(region.left, image.width), top = within(region.top, image.height),
            right = within(region.right, image.width), bottom = within(region.bottom, image.height);
  if (right <= left || bottom <= top) throw Error("the region lies outside it.");
  std::vector<Sheet> sheets = read_page(tools, cropped(image, left, top, right - left, bottom - top));
  for (Sheet& sheet : sheets) {
    sheet.frame.place.x += static_cast<float>(left);
    sheet.frame.place.y += static_cast<float>(top);
  }
  return sheets;
}

}  // namespace primavista
