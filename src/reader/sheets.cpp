#include "reader/sheets.h"

#include "base/parallel.h"
#include "layout/gutter.h"
#include "layout/strips.h"
#include "layout/turning.h"
#include "reader/regroup.h"

namespace primavista {
namespace {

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

std::vector<Attempt> read_ink(const PageTools& tools, InkPage ink, InkFrame frame) {
  std::vector<Attempt> attempts;
  frame.reduction = ink.reduction;
  const std::vector<StaffCurve> staves = find_staves(ink);
  const std::optional<Gutter> gutter = find_gutter(ink, staves);
  if (!gutter) {
    attempts.push_back(read_sheet(tools, std::move(ink), staves, frame));
    return attempts;
  }
  for (const bool right : {false, true}) {
    frame.left = right ? gutter->x : 0;
    const int width = right ? ink.ink.width - gutter->x : gutter->x;
    InkPage side = {cropped(ink.ink, frame.left, 0, width, ink.ink.height), ink.reduction, ink.space_px};
    std::vector<StaffCurve> own = find_staves(side);
    for (StaffCurve& staff : own) {
      if (right ? gutter->right_cut_off : gutter->left_cut_off) staff.omitted = Omission::Kind::cut_off;
    }
    attempts.push_back(read_sheet(tools, std::move(side), own, frame));
  }
  return attempts;
}

int notes_in(const std::vector<Attempt>& attempts, float least_chance) {
  const auto is_sure = [&](const Symbol& s) {
    return is_note(s.spot.family) && s.probability(Head::real) > least_chance;
  };
  std::ptrdiff_t count = 0;
  for (const Attempt& attempt : attempts) {
    for (const Reading& system : attempt.sheet.systems) count += std::ranges::count_if(system.symbols, is_sure);
  }
  return static_cast<int>(count);
}

}  // namespace

std::vector<Attempt> read_upright(const PageTools& tools, const Image& image, const InkFrame& frame) {
  constexpr int kEnoughNotes = 12;
  constexpr float kSure = 0.9F;
  std::optional<InkPage> ink = extract_ink(image);
  if (!ink) return {};
  const float rival_space = ink->rival_space_px;
  std::vector<Attempt> attempts = read_ink(tools, std::move(*ink), frame);
  const int sure = notes_in(attempts, kSure);
  if (rival_space == 0 || (sure >= kEnoughNotes && 3 * sure > 2 * notes_in(attempts, 0.5F))) return attempts;
  ink = extract_ink(image, rival_space);
  std::vector<Attempt> others = ink ? read_ink(tools, std::move(*ink), frame) : std::vector<Attempt>();
  return std::move(notes_in(others, kSure) >= kEnoughNotes + sure * 5 / 4 ? others : attempts);
}

}  // namespace primavista
