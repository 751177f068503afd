#include "words/lanes.h"

namespace primavista {
namespace {

void add_slots(Lane& lane, StaffBar& staff, int bar) {
  const auto first = static_cast<std::ptrdiff_t>(lane.slots.size());
  for (Voice& voice : staff.voices) {
    for (Event& event : voice) {
      if (event.is_grace() || event.bar_rest || event.region.page < 0) continue;
      const Region& box = event.is_rest() ? event.region : event.notes.back().region;
      const auto same = std::ranges::find(lane.slots.begin() + first, lane.slots.end(), event.onset, &Slot::onset);
      const Slot slot = {(box.left + box.right) / 2, bar, event.onset, &event};
      if (same == lane.slots.end()) {
        lane.slots.push_back(slot);
      } else if (same->event->is_rest()) {
        *same = slot;
      }
    }
  }
  if (count_of(lane.slots) == first) lane.slots.push_back({staff.region.left + 1.5F * lane.space, bar, 0});
  std::ranges::sort(lane.slots.begin() + first, lane.slots.end(), {}, &Slot::onset);
}

}  // namespace

const Slot& Lane::nearest_to(float x) const {
  return *std::ranges::min_element(slots, {}, [&](const Slot& slot) { return std::abs(slot.x - x); });
}

Neighbours Pile::neighbours(const Phrase& phrase) const {
  Neighbours near = neighbours_of(words->staves, phrase.centre(), phrase.middle());
  const Neighbours none;
  if (near.above >= 0 && lanes[near.above].staff < 0) std::tie(near.above, near.up) = std::pair(none.above, none.up);
  if (near.below >= 0 && lanes[near.below].staff < 0)
    std::tie(near.below, near.down) = std::pair(none.below, none.down);
  return near;
}

std::vector<Pile> pile_up(Score& score, std::span<const SheetWords* const> sheets) {
  std::vector<Pile> piles;
  for (const SheetWords* words : sheets) {
    Pile& pile = piles.emplace_back(Pile{words, {}, words->phrases});
    for (int i = 0; i < count_of(words->staves); ++i)
      pile.lanes.push_back({-1, 0, words->systems[i], words->staves[i].centre().space, {}});
  }
  std::vector<int> parts;
  for (int part = 0; part < count_of(score.parts); ++part) parts.insert(parts.end(), score.parts[part].staves, part);
  for (int bar = 0; bar < count_of(score.bars); bar += std::max(1, score.bars[bar].multi_rest)) {
    for (int s = 0; s < count_of(parts); ++s) {
      StaffBar& staff = score.bars[bar].staves[s];
      const Region& box = staff.region;
      if (box.page < 0 || piles[box.page].lanes.empty()) continue;
      Pile& pile = piles[box.page];
      Lane& lane = pile.lanes[neighbours_of(pile.words->staves, (box.left + box.right) / 2, (box.top + box.bottom) / 2)
                                  .nearer()];
      lane.staff = s;
      lane.part = parts[s];
      add_slots(lane, staff, bar);
    }
  }
  return piles;
}

}  // namespace primavista
