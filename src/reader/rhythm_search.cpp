#include "reader/rhythm_search.h"

#include <bit>

#include "reader/clusters.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

// Every value under every tuplet of the label set is a whole number of ticks.
using Ticks = std::int64_t;
constexpr Ticks kWhole = Ticks{8192} * 9 * 5 * 7 * 11 * 13 * 17 * 19;
Ticks ticks_of(Fraction time) { return kWhole / time.denominator() * time.numerator(); }
Fraction time_of(Ticks ticks) { return {ticks, kWhole}; }

// Costs, on the scale of the networks' own.
constexpr float kVoiceEnters = 2.5F;    // A note starts where nothing on its staff ends.
constexpr float kVoiceLeaves = 2;       // Nothing on a staff starts where a note of it ends.
constexpr float kUnsupportedOnset = 4;  // A note starts where nothing at all ends.
constexpr float kBeamOverlap = 4;       // A note starts before the previous one of its beam has ended.
constexpr float kTupletChange = 3;      // Within a beam, where the networks see no change.
// The most that a beam of three or six pays for being an unnumbered triplet: less where its notes are no whole beats
// otherwise.
constexpr float kImpliedTriplet = 1.8F, kNeededTriplet = 0.6F;
// So that a bar's times stay small fractions, the odd parts of its tuplets have a common multiple no larger than this.
constexpr int kFinestDivision = 315;
constexpr float kUnseenTuplet = 5;  // The most for any other triplet, or for none.
constexpr float kShortBar = 6, kExcusedShortBar = 1.2F;
constexpr float kLongBar = 6.5F, kLongBarExcess = 14;  // The second for each bar's worth of excess, up to 0.6 of one.
constexpr float kMostLinkCost = 7;

constexpr float kOptionReach = 9, kBeamReach = 13;
constexpr std::size_t kMostOptions = 8, kBeamWidth = 40;

struct Option {
  NoteValue value;
  Ticks length = 0;
  float cost = 0;
};

// A chord that takes time, with the values that it may have.
struct Item {
  const Chord* chord = nullptr;
  std::vector<Option> options = {};
  float together = kUnlinked;  // The logit that it sounds with the item before it.
  int beamed_from = -1;
  bool tuplet_changes = false;
  float keep_cost = 0;
  float drop_cost = 0;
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

int odd_part(Tuplet tuplet) {
  const auto actual = static_cast<unsigned>(Fraction(tuplet.actual, tuplet.normal).numerator());
  return static_cast<int>(actual >> std::countr_zero(actual));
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

// A beam is under one tuplet as a rule, so its notes share the cost of that choice.
void add_options(Item& item, int beam_size, float triplet_cost, int division) {
  const Chord& chord = *item.chord;
  const int seen = chord.best(Head::tuplet, count_of(kTuplets));
  for (int tuplet = 0; tuplet < count_of(kTuplets); ++tuplet) {
    // Sextuplets are triplets to the ear; only the likelier name is tried.
    if (tuplet != seen && kTuplets[tuplet].actual * 2 == kTuplets[tuplet].normal * 3 && (tuplet != 1 || seen == 2))
      continue;
    if (division % odd_part(kTuplets[tuplet]) != 0) continue;
    float cost = chord.cost(Head::tuplet, tuplet) - chord.cost(Head::tuplet, seen);
    if (tuplet <= 1) cost = std::min(cost, tuplet == 1 ? triplet_cost : kUnseenTuplet);
    if (cost > (kTuplets[tuplet].actual == beam_size ? kOptionReach : kUnseenTuplet)) continue;
    for (int value = 0; value < kPlainValueCount; ++value) {
      for (int dots = 0; dots < 4; ++dots) {
        const float total =
            cost / static_cast<float>(beam_size) + chord.cost(Head::value, value) + chord.cost(Head::dots, dots);
        item.options.push_back({{value - 1, dots, kTuplets[tuplet]}, 0, total});
      }
    }
  }
  const auto kept = item.options.begin() + kMostOptions;
  std::ranges::partial_sort(item.options, kept, {}, &Option::cost);
  item.options.erase(kept, item.options.end());
  std::erase_if(item.options,
                [best = item.options[0].cost](const Option& option) { return option.cost > best + kOptionReach; });
  for (Option& option : item.options) option.length = ticks_of(option.value.length());
}

std::vector<Item> items_of(const SpottedBar& bar, std::optional<Fraction> meter) {
  std::vector<Item> items = items_by_column(bar, meter);
  std::vector<int> first(items.size()), sizes(items.size());
  std::vector<Fraction> written(items.size());
  for (int i = 0; i < count_of(items); ++i) {
    Item& item = items[i];
    first[i] = i;
    for (int j = i - 1; j >= 0 && item.beamed_from < 0 && item.chord->x - items[j].chord->x < 30; --j) {
      const Chord& other = *items[j].chord;
      if (item.chord->is_rest() || other.is_rest() || item.chord->x - other.x < 1) continue;
      if (link_between(*bar.reading, Link::beam, *item.chord, other) <= 0) continue;
      item.beamed_from = j;
      item.tuplet_changes = item.chord->best(Head::tuplet) != other.best(Head::tuplet);
      first[i] = first[j];
    }
    ++sizes[first[i]];
    written[first[i]] +=
        NoteValue{item.chord->best(Head::value, kPlainValueCount) - 1, item.chord->best(Head::dots)}.length();
  }
  const int division = division_of(items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const int size = sizes[first[i]];
    const bool in_threes = size > 2 && written[first[i]].numerator() % 3 == 0;
    const bool needed = meter && meter->numerator() % 3 != 0 && size % 3 == 0;
    add_options(items[i], size, !in_threes ? kUnseenTuplet : needed ? kNeededTriplet : kImpliedTriplet, division);
  }
  return items;
}

using Staves = std::uint64_t;  // One bit for each staff.

// Where a reading of the bar stands after some of its items.
struct State {
  struct End {
    Ticks time = 0;
    Staves staves = 0;
    bool operator==(const End&) const = default;
  };
  static constexpr int kMostEnds = 8;

  Ticks now = 0;
  Staves ended = ~Staves{0};  // At `now`.
  Staves started = 0;
  Ticks reach = 0;
  int end_count = 0;
  std::array<End, kMostEnds> ends = {};  // Of what still sounds, soonest first.

  bool operator==(const State&) const = default;

  float cost_of_leaving() const {
    return now == 0 ? 0 : kVoiceLeaves * static_cast<float>(std::popcount(ended & ~started));
  }

  // Returns the cost.
  float advance(Ticks time) {
    float cost = cost_of_leaving();
    now = time;
    ended = started = 0;
    for (; end_count > 0 && ends[0].time <= time; --end_count) {
      if (ends[0].time == time) ended = ends[0].staves;
      if (ends[0].time < time) cost += kVoiceLeaves * static_cast<float>(std::popcount(ends[0].staves));
      std::shift_left(ends.begin(), ends.end(), 1);
      ends.back() = {};
    }
    return cost + (ended == 0 ? kUnsupportedOnset : 0);
  }

  void sound(Staves staff, Ticks length) {
    started |= staff;
    reach = std::max(reach, now + length);
    int at = 0;
    while (at < end_count && ends[at].time < now + length) ++at;
    if (at == kMostEnds) return;
    if (at == end_count || ends[at].time != now + length) {
      std::shift_right(ends.begin() + at, ends.end(), 1);
      ends[at] = {now + length, 0};
      end_count = std::min(end_count + 1, kMostEnds);
    }
    ends[at].staves |= staff;
  }
};

class Search {
 public:
  Search(std::vector<Item> items, Ticks meter, bool may_be_short)
      : items_(std::move(items)), meter_(meter), may_be_short_(may_be_short) {}

  Timing run() {
    std::vector<Hypothesis> beam(1);
    for (int index = 0; index < count_of(items_); ++index) {
      next_.clear();
      limit_ = 1e9F;
      for (const Hypothesis& hypothesis : beam) extend(hypothesis, index);
      beam = prune();
    }
    for (Hypothesis& hypothesis : beam) hypothesis.cost += closing_cost(hypothesis.state);
    const Hypothesis& best = *std::ranges::min_element(beam, {}, &Hypothesis::cost);
    Timing timing{{}, time_of(best.state.reach), best.cost};
    int index = count_of(items_);
    for (int step = best.recorded; step >= 0; step = steps_[step].before) {
      const Item& item = items_[--index];
      if (steps_[step].option)
        timing.chords.push_back({item.chord, time_of(steps_[step].onset), steps_[step].option->value});
    }
    std::ranges::reverse(timing.chords);
    return timing;
  }

 private:
  // The choice made for one item. With no option, it was dropped.
  struct Step {
    int before = -1;
    Ticks onset = 0;
    const Option* option = nullptr;
  };
  struct Hypothesis {
    State state;
    float cost = 0;
    Step step;
    int recorded = -1;  // Where `step` is in steps_.
  };

  void offer(const State& state, float cost, const Step& step) {
    if (cost > limit_) return;
    limit_ = std::min(limit_, cost + kBeamReach);
    next_.push_back({state, cost, step, -1});
  }

  void extend(const Hypothesis& from, int index) {
    const Item& item = items_[index];
    const State& state = from.state;
    const auto link_cost = [](float logit) { return std::min(kMostLinkCost, std::log1p(std::exp(-logit))); };
    const Step* beamed = nullptr;
    for (int i = index - 1, step = from.recorded; item.beamed_from >= 0 && i >= item.beamed_from;
         --i, step = beamed->before)
      beamed = &steps_[step];
    if (beamed && !beamed->option) beamed = nullptr;

    const auto start_at = [&](Ticks onset, float cost) {
      State moved = state;
      cost += from.cost + item.keep_cost + (onset > state.now ? moved.advance(onset) : 0);
      const Staves staff = Staves{1} << (item.chord->staff % 64);
      if (((moved.ended | moved.started) & staff) == 0) cost += kVoiceEnters;
      if (beamed && beamed->onset + beamed->option->length > onset) cost += kBeamOverlap;
      for (const Option& option : item.options) {
        if (cost + option.cost > limit_) break;
        State next = moved;
        next.sound(staff, option.length);
        const bool changes = beamed && !item.tuplet_changes && beamed->option->value.tuplet != option.value.tuplet;
        offer(next,
              cost + option.cost + (changes ? kTupletChange : 0) + excess_cost(next.reach) - excess_cost(state.reach),
              {from.recorded, onset, &option});
      }
    };
    const float apart = link_cost(-item.together);
    for (int i = 0; i < state.end_count; ++i) start_at(state.ends[i].time, apart);
    start_at(state.now, state.end_count == 0 ? 0 : link_cost(item.together));
    if (state.end_count > 0) {
      // A voice that enters while all others are held: it ends with them, or follows a silence of its own length.
      const Ticks length = item.options[0].length, held = state.ends[0].time;
      if (held - length > state.now) start_at(held - length, apart);
      if (state.now + length < held && state.now + length != held - length) start_at(state.now + length, apart);
    }
    offer(state, from.cost + item.drop_cost + 1, {from.recorded, 0, nullptr});
  }

  std::vector<Hypothesis> prune() {
    std::vector<int> order(next_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int i) { return next_[i].cost; });
    std::vector<Hypothesis> kept;
    for (const int i : order) {
      if (kept.size() == kBeamWidth || next_[i].cost > limit_) break;
      if (std::ranges::find(kept, next_[i].state, &Hypothesis::state) != kept.end()) continue;
      kept.push_back(next_[i]);
      kept.back().recorded = count_of(steps_);
      steps_.push_back(next_[i].step);
    }
    return kept;
  }

  float excess_cost(Ticks reach) const {
    if (meter_ == 0 || reach <= meter_) return 0;
    return kLongBar + kLongBarExcess * std::min(0.6F, static_cast<float>(reach - meter_) / static_cast<float>(meter_));
  }

  float closing_cost(const State& state) const {
    float cost = state.cost_of_leaving();
    for (int i = 0; i + 1 < state.end_count; ++i)
      cost += kVoiceLeaves * static_cast<float>(std::popcount(state.ends[i].staves));
    return cost + (state.reach >= meter_ || items_.empty() ? 0 : may_be_short_ ? kExcusedShortBar : kShortBar);
  }

  std::vector<Item> items_;
  Ticks meter_;  // 0 if unknown.
  bool may_be_short_;
  std::vector<Step> steps_;
  std::vector<Hypothesis> next_;
  float limit_ = 0;
};

}  // namespace

bool fills_bar(const SpottedBar& bar, const Chord& chord, std::optional<Fraction> meter) {
  if (!chord.is_rest()) return false;
  const int value = chord.best(Head::value);
  const bool alone = std::ranges::count(bar.chords, chord.staff, &Chord::staff) == 1;
  return value >= kPlainValueCount || (value <= 1 && chord.best(Head::dots) == 0 && (alone || meter.value_or(1) <= 1));
}

Timing time_bar(const SpottedBar& bar, std::optional<Fraction> meter, bool may_be_short) {
  return Search(items_of(bar, meter), ticks_of(meter.value_or(0)), may_be_short).run();
}

}  // namespace primavista
