#include "reader/page.h"

#include "base/parallel.h"
#include "layout/gutter.h"
#include "layout/strips.h"
#include "reader/regroup.h"

namespace primavista {
namespace {

// A sheet, and what it was read from.
struct Attempt {
  InkPage ink;
  Layout layout;  // Its systems are the sheet's, one for one.
  Sheet sheet;
};

std::vector<Reading> read_systems(const PageTools& tools, const InkPage& page, const std::vector<System>& systems) {
  std::vector<std::pair<int, int>> staves;
  std::vector<std::vector<SpottedStrip>> strips;
  std::vector<Reading> readings(systems.size());
  for (int system = 0; system < count_of(systems); ++system) {
    for (int staff = 0; staff < count_of(systems[system].staves); ++staff) staves.emplace_back(system, staff);
    strips.emplace_back(systems[system].staves.size());
    readings[system].joined = systems[system].joined;
    readings[system].frames.resize(systems[system].staves.size());
  }
  std::vector<Uprights> uprights(systems.size());
  parallel_for(count_of(systems), tools.threads,
               [&](int system) { uprights[system] = find_uprights(page, systems[system]); });
  std::atomic<int> done = 0;
  parallel_for(count_of(staves), tools.threads, [&](int index) {
    const auto [system, staff] = staves[index];
    Strip strip = cut_strip(page, systems[system], uprights[system], staff);
    strips[system][staff] = spot_strip(tools.networks, strip.ink, staff, strip.stretch);
    readings[system].frames[staff] = std::move(strip.frame);
    tools.progress(static_cast<float>(++done) / static_cast<float>(staves.size() + 1));
  });
  parallel_for(count_of(systems), tools.threads,
               [&](int system) { interpret_strips(tools.networks, strips[system], readings[system]); });
  return readings;
}

Attempt read_sheet(const PageTools& tools, InkPage ink, const std::vector<StaffCurve>& staves, const InkFrame& frame) {
  const Layout first = group_staves(ink, staves);
  std::vector<Reading> readings = read_systems(tools, ink, first.systems);
  Layout layout = regroup(ink, first, readings);
  Sheet sheet;
  sheet.frame = frame;
  sheet.space_px = ink.space_px * static_cast<float>(ink.reduction);
  for (const System& system : layout.systems) {
    const auto same = std::ranges::find(first.systems, system.staves, &System::staves);
    sheet.systems.push_back(same == first.systems.end() ? std::move(read_systems(tools, ink, {system})[0])
                                                        : std::move(readings[same - first.systems.begin()]));
    sheet.systems.back().joined = system.joined;
  }
  for (const StaffCurve& staff : layout.asides)
    sheet.omissions.push_back({staff.omitted.value_or(Omission::Kind::aside), box_of(staff)});
  if (!sheet.systems.empty()) sheet.systems.front().starts_page = true;
  return {std::move(ink), std::move(layout), std::move(sheet)};
}

std::vector<Attempt> read_upright(const PageTools& tools, const Image& image, InkFrame frame) {
  std::vector<Attempt> attempts;
  std::optional<InkPage> ink = extract_ink(image);
  if (!ink) return attempts;
  frame.reduction = ink->reduction;
  const std::vector<StaffCurve> staves = find_staves(*ink);
  const std::optional<Gutter> gutter = find_gutter(*ink, staves);
  if (!gutter) {
    attempts.push_back(read_sheet(tools, std::move(*ink), staves, frame));
    return attempts;
  }
  for (const bool right : {false, true}) {
    frame.left = right ? gutter->x : 0;
    const int width = right ? ink->ink.width - gutter->x : gutter->x;
    InkPage side = {cropped(ink->ink, frame.left, 0, width, ink->ink.height), ink->reduction, ink->space_px};
    std::vector<StaffCurve> own = find_staves(side);
    for (StaffCurve& staff : own) {
      if (right ? gutter->right_cut_off : gutter->left_cut_off) staff.omitted = Omission::Kind::cut_off;
    }
    attempts.push_back(read_sheet(tools, std::move(side), own, frame));
  }
  return attempts;
}

// Notes look much the same upside down. Clefs and keys do not, and they belong at the left.
struct Evidence {
  float staves = 0;
  float opened = 0;  // Staves that begin with a clef.
  float signs = 0;   // Clefs, and sharps and flats of keys.
  int notes = 0;
  int sure_notes = 0;

  explicit Evidence(const std::vector<Attempt>& attempts) {
    for (const Attempt& attempt : attempts) add(attempt.sheet);
    signs += opened;
  }
  void add(const Sheet& sheet) {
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
  bool is_music() const { return opened > 0.6F || (sure_notes >= 4 && 3 * sure_notes > 2 * notes); }
  bool is_upright() const { return staves > 0 && opened > 0.6F * staves; }
};

// As a microfilm negative is, or a screen at night.
bool is_dark(const Image& image) {
  return 2 * std::ranges::count_if(image.values, [](std::uint8_t value) { return value < 110; }) >
         std::ssize(image.values);
}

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

std::vector<Sheet> read_page(const PageTools& tools, const Image& image) {
  constexpr float kLeastGain = 0.7F;
  std::vector<Attempt> best = read_upright(tools, image, {0, image.width, image.height});
  Image other;
  for (int turns = 1; turns < 4 && !Evidence(best).is_upright(); ++turns) {
    other = turned(turns == 1 ? image : other);
    std::vector<Attempt> page = read_upright(tools, other, {0, image.width, image.height, turns});
    if (Evidence(page).signs > 1.5F * Evidence(best).signs + kLeastGain) best = std::move(page);
  }
  if (!Evidence(best).is_music() && is_dark(image)) {
    other = image;
    for (std::uint8_t& value : other.values) value = 255 - value;
    std::vector<Attempt> negative = read_upright(tools, other, {0, image.width, image.height});
    if (Evidence(negative).is_upright()) best = std::move(negative);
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
  for (Sheet& sheet : sheets) sheet.frame.origin = {static_cast<float>(left), static_cast<float>(top)};
  return sheets;
}

}  // namespace primavista
