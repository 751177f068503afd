#include "reader/rhythm_search.h"

#include <bit>
#include <functional>
#include <numeric>

namespace primavista {
namespace {

// Every value under every tuplet of the label set is a whole number of ticks.
using Ticks = std::int64_t;
constexpr Ticks kWhole = Ticks{8192} * 9 * 5 * 7 * 11 * 13 * 17 * 19;
constexpr Ticks kFinestPlain = kWhole / 8192;
Ticks ticks_of(Fraction time) { return kWhole / time.denominator() * time.numerator(); }
Fraction time_of(Ticks ticks) { return {ticks, kWhole}; }

// Costs, on the scale of the networks' own.
constexpr float kVoiceEnters = 2.5F;                   // A note starts where nothing on its staff ends.
constexpr float kVoiceLeaves = 2;                      // Nothing on a staff starts where a note of it ends.
constexpr float kUnsupportedOnset = 4;                 // A note starts where nothing at all ends.
constexpr float kBeamOverlap = 4;                      // A note starts before the previous one of its beam has ended.
constexpr float kChangeInBeam = 3;                     // Of tuplet or value, where the networks see none.
constexpr float kBrokenTriplet = 4;                    // A plain note starts within a triplet.
constexpr float kBrokenTuplet = 8;                     // A note starts within any other tuplet than its own.
constexpr float kShortBar = 5, kShortBarLack = 10;     // The second for each bar's worth of lack, up to 0.6 of one.
constexpr float kLongBar = 6.5F, kLongBarExcess = 14;  // Likewise.
constexpr float kExcusedShortBar = 1.2F, kLongPickup = 7;
constexpr float kMostLinkCost = 7;

constexpr float kBeamReach = 13;
constexpr std::size_t kBeamWidth = 40;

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
  Search(std::vector<Item> items, Ticks meter, Edges edges) : items_(std::move(items)), meter_(meter), edges_(edges) {}

  Timing run() {
    std::vector<Hypothesis> beam(1);
    for (int index = 0; index < count_of(items_); ++index) {
      choices_.clear();
      for (const Option& option : items_[index].options) {
        choices_.push_back({&option, ticks_of(option.value.length()), kFinestPlain / odd_part(option.value.tuplet)});
      }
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
    Ticks end = 0;
    const Option* option = nullptr;
  };
  struct Hypothesis {
    State state;
    float cost = 0;
    Step step;
    int recorded = -1;  // Where `step` is in steps_.
  };

  // An option in ticks. It may start on multiples of `grid`.
  struct Choice {
    const Option* option = nullptr;
    Ticks length = 0;
    Ticks grid = 0;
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
      if (beamed && beamed->end > onset) cost += kBeamOverlap;
      for (const auto& [option, length, grid] : choices_) {
        float total = cost + option->cost;
        if (total > limit_) break;
        if (onset % grid != 0)
          total += grid == kFinestPlain && onset % (grid / 3) == 0 ? kBrokenTriplet : kBrokenTuplet;
        if (beamed && item.same_tuplet && beamed->option->value.tuplet != option->value.tuplet) total += kChangeInBeam;
        if (beamed && item.same_head && beamed->option->value.halvings != option->value.halvings)
          total += kChangeInBeam;
        State next = moved;
        next.sound(staff, length);
        offer(next, total + excess_cost(next.reach) - excess_cost(state.reach),
              {from.recorded, onset, onset + length, option});
      }
    };
    const float apart = link_cost(-item.together);
    for (int i = 0; i < state.end_count; ++i) start_at(state.ends[i].time, apart);
    start_at(state.now, state.end_count == 0 ? 0 : link_cost(item.together));
    if (state.end_count > 0) {
      // A voice that enters while all others are held: it ends with them, or follows a silence of its own length.
      const Ticks length = choices_[0].length, held = state.ends[0].time;
      if (held - length > state.now) start_at(held - length, apart);
      if (state.now + length < held && state.now + length != held - length) start_at(state.now + length, apart);
    }
    offer(state, from.cost + item.drop_cost + 1, {from.recorded, 0, 0, nullptr});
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
    return kLongBar + kLongBarExcess * share_of_bar(reach - meter_);
  }

  float share_of_bar(Ticks ticks) const {
    return std::min(0.6F, static_cast<float>(ticks) / static_cast<float>(meter_));
  }

  float closing_cost(const State& state) const {
    float cost = state.cost_of_leaving();
    for (int i = 0; i + 1 < state.end_count; ++i)
      cost += kVoiceLeaves * static_cast<float>(std::popcount(state.ends[i].staves));
    if (state.reach % kFinestPlain != 0) cost += kBrokenTriplet;
    if (state.reach >= meter_ || items_.empty()) return cost;
    const float lack = share_of_bar(meter_ - state.reach),
                filled = static_cast<float>(state.reach) / static_cast<float>(meter_);
    return cost + std::min({kShortBar + kShortBarLack * lack,
                            edges_.opens ? kExcusedShortBar + kLongPickup * filled * filled : 1e3F,
                            edges_.closes ? kExcusedShortBar + kLongPickup * lack * lack : 1e3F});
  }

  std::vector<Item> items_;
  Ticks meter_;  // 0 if unknown.
  Edges edges_;
  std::vector<Choice> choices_;  // For the current item.
  std::vector<Step> steps_;
  std::vector<Hypothesis> next_;
  float limit_ = 0;
};

// Other programs cannot read a broken group of five, seven or more.
bool odd_tuplets_are_whole(const Timing& timing) {
  return std::ranges::all_of(timing.chords, [&](const TimedChord& timed) {
    const bool odd = odd_part(timed.value.tuplet) > 3;
    const auto joined_at = [&](Fraction time, auto edge) {
      if (odd_part(time.denominator()) <= (odd ? 1 : 3)) return true;
      return odd && std::ranges::any_of(timing.chords, [&](const TimedChord& other) {
               return other.chord->staff == timed.chord->staff && other.value.tuplet == timed.value.tuplet &&
                      std::invoke(edge, other) == time;
             });
    };
    return joined_at(timed.onset, &TimedChord::end) && joined_at(timed.end(), &TimedChord::onset);
  });
}

}  // namespace

Timing time_bar(const SpottedBar& bar, std::optional<Fraction> meter, Edges edges) {
  const auto search = [&](bool odd_tuplets) {
    return Search(items_of(bar, meter, odd_tuplets), ticks_of(meter.value_or(0)), edges).run();
  };
  const Timing timing = search(true);
  return odd_tuplets_are_whole(timing) ? timing : search(false);
}

}  // namespace primavista
