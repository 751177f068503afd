#include "reader/options.h"

#include <map>

#include "reader/clusters.h"

namespace primavista {
namespace {

// The networks cannot see the meter, and a tuplet often has no number. So where the bar needs it, a beam pays at most:
constexpr float kNeededTriplet = 0.6F;    // as triplets, if it is in threes and the meter is not;
constexpr float kImpliedTriplet = 1.8F;   // as triplets, if it is in threes;
constexpr float kImpliedTuplet = 3;       // as a tuplet of as many notes as it has;
constexpr float kUnnumberedPlain = 0.7F;  // as plain notes, if no number is seen;
constexpr float kUnseenTuplet = 5;        // as triplets or plain notes in any case.
constexpr float kOtherBeamCount = 5;      // A whole beam pays at most this for one beam more or less.

// So that a bar's times stay small fractions, the odd parts of its tuplets have a common multiple no larger than this.
constexpr int kFinestDivision = 315;

constexpr float kOptionReach = 9;
constexpr int kMostOptions = 8;

// The notes of one beam, or a lone note. They share the cost of a choice that they all make.
struct Group {
  int size = 0;
  Fraction written;
  bool numbered = false;
  std::map<int, int> values;  // How many have each.
};

std::vector<Item> items_by_column(const SpottedBar& bar, std::optional<Fraction> meter) {
  std::vector<const Chord*> chords;
  for (const Chord& chord : bar.chords) {
    if (!chord.is_grace() && !fills_bar(bar, chord, meter)) chords.push_back(&chord);
  }
  const auto together = [&](int a, int b) {
    // The networks compare only nearby staves; farther apart, alignment must do.
    const float apart = std::abs(chords[a]->x - chords[b]->x);
    if (std::abs(chords[a]->staff - chords[b]->staff) > 3) return std::max(kUnlinked, 2 - 1.2F * apart);
    return apart > 16 ? kUnlinked : link_between(*bar.reading, Link::onset, *chords[a], *chords[b]);
  };
  std::vector<std::vector<int>> columns = cluster(count_of(chords), together);
  std::ranges::stable_sort(columns, {},
                           [&](const std::vector<int>& column) { return chords[column[(column.size() - 1) / 2]]->x; });
  std::vector<Item> items;
  std::vector<int> before;
  for (const std::vector<int>& column : columns) {
    for (const int index : column) {
      Item item{chords[index]};
      float total = 0;
      for (const int other : before) total += together(index, other);
      if (!before.empty()) item.together = total / static_cast<float>(before.size());
      if (index == column.front()) before.clear();
      item.together = before.empty() ? std::min(item.together, -0.1F) : std::max(item.together, 0.1F);
      item.keep_cost = item.chord->symbols[0]->cost(Head::real, 1);
      item.drop_cost = item.chord->symbols[0]->cost(Head::real, 0) * static_cast<float>(item.chord->symbols.size());
      before.push_back(index);
      items.push_back(std::move(item));
    }
  }
  return items;
}

int division_of(const std::vector<Item>& items) {
  int division = 3;
  const auto admit = [&](Tuplet tuplet) {
    if (const int finer = std::lcm(division, odd_part(tuplet)); finer <= kFinestDivision) division = finer;
  };
  for (const Item& item : items) admit(kTuplets[item.chord->best(Head::tuplet, count_of(kTuplets))]);
  for (const Tuplet tuplet : kTuplets) admit(tuplet);
  return division;
}

float tuplet_cost(const Chord& chord, int tuplet, int seen, const Group& group, std::optional<Fraction> meter) {
  const float cost = chord.cost(Head::tuplet, tuplet) - chord.cost(Head::tuplet, seen);
  const auto is_triplet = [](int index) { return kTuplets[index].actual * 2 == kTuplets[index].normal * 3; };
  if (tuplet == seen) return 0;
  if (tuplet == 0) return std::min(cost, group.numbered ? kUnseenTuplet : kUnnumberedPlain);
  if (is_triplet(tuplet)) {
    // Sextuplets are triplets to the ear; only one name is tried.
    if (tuplet != 1 || is_triplet(seen)) return 1e3F;
    const bool in_threes = group.size > 2 && group.written.numerator() % 3 == 0;
    const bool needed = meter && meter->numerator() % 3 != 0 && group.size % 3 == 0;
    return std::min(cost, !in_threes ? kUnseenTuplet : needed ? kNeededTriplet : kImpliedTriplet);
  }
  const bool fits =
      group.size >= 5 && std::ranges::find(kTuplets, group.size, &Tuplet::actual) - kTuplets.begin() == tuplet;
  return fits ? std::min(cost, kImpliedTuplet) : cost > kUnseenTuplet ? 1e3F : cost;
}

void add_options(Item& item, const Group& group, std::optional<Fraction> meter, int division) {
  const Chord& chord = *item.chord;
  const int seen = chord.best(Head::value, kPlainValueCount);
  const int seen_tuplet = chord.best(Head::tuplet, count_of(kTuplets));
  const auto alike = static_cast<float>(group.values.at(seen));
  for (int tuplet = 0; tuplet < count_of(kTuplets); ++tuplet) {
    const float shared = tuplet_cost(chord, tuplet, seen_tuplet, group, meter) / static_cast<float>(group.size);
    if (division % odd_part(kTuplets[tuplet]) != 0 || shared > kOptionReach) continue;
    for (int value = 0; value < kPlainValueCount; ++value) {
      float cost = chord.cost(Head::value, value) - chord.cost(Head::value, seen);
      const bool recounted = group.size > 1 && std::abs(value - seen) == 1 && NoteValue{value - 1}.flags() > 0;
      if (recounted) cost = std::min(cost / std::sqrt(alike), alike > 1 ? kOtherBeamCount / alike + 0.3F : cost);
      for (int dots = 0; dots < 4; ++dots)
        item.options.push_back({{value - 1, dots, kTuplets[tuplet]}, shared + cost + chord.cost(Head::dots, dots)});
    }
  }
  std::ranges::stable_sort(item.options, {}, &Option::cost);
  item.options.resize(kMostOptions);
  std::erase_if(item.options,
                [best = item.options[0].cost](const Option& option) { return option.cost > best + kOptionReach; });
}

}  // namespace

bool fills_bar(const SpottedBar& bar, const Chord& chord, std::optional<Fraction> meter) {
  if (!chord.is_rest()) return false;
  const int value = chord.best(Head::value);
  const bool alone = std::ranges::count(bar.chords, chord.staff, &Chord::staff) == 1;
  return value >= kPlainValueCount || (value <= 1 && chord.best(Head::dots) == 0 && (alone || meter.value_or(1) <= 1));
}

std::vector<Item> items_of(const SpottedBar& bar, std::optional<Fraction> meter, bool odd_tuplets) {
  std::vector<Item> items = items_by_column(bar, meter);
  std::vector<int> first(items.size());
  std::vector<Group> groups(items.size());
  for (int i = 0; i < count_of(items); ++i) {
    Item& item = items[i];
    const Chord& chord = *item.chord;
    const int value = chord.best(Head::value, kPlainValueCount);
    first[i] = i;
    for (int j = i - 1; j >= 0 && item.beamed_from < 0 && chord.x - items[j].chord->x < 30; --j) {
      const Chord& other = *items[j].chord;
      if (chord.is_rest() || other.is_rest() || chord.x - other.x < 1) continue;
      if (link_between(*bar.reading, Link::beam, chord, other) <= 0) continue;
      item.beamed_from = j;
      item.same_tuplet = chord.best(Head::tuplet) == other.best(Head::tuplet);
      item.same_head = value == other.best(Head::value, kPlainValueCount);
      first[i] = first[j];
    }
    Group& group = groups[first[i]];
    ++group.size;
    ++group.values[value];
    group.written += NoteValue{value - 1, chord.best(Head::dots)}.length();
    group.numbered = group.numbered || (chord.best(Head::tuplet_start) == 1 && chord.best(Head::tuplet_shown) == 1);
  }
  const int division = odd_tuplets ? division_of(items) : 3;
  for (std::size_t i = 0; i < items.size(); ++i) add_options(items[i], groups[first[i]], meter, division);
  return items;
}

}  // namespace primavista
