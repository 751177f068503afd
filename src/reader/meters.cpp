#include "reader/meters.h"

#include <map>
#include <numeric>

#include "base/parallel.h"

namespace primavista {
namespace {

constexpr float kUnprintedMeter = 14;  // The cost of overruling a printed meter.
constexpr int kSampleBars = 20;        // Meters are compared on so many bars.

struct Candidate {
  Meter meter;
  float cost = 0;
};

// The likeliest readings of the meter that a bar begins with, if enough staves show one.
std::vector<Candidate> printed_meters(const SpottedBar& bar) {
  std::vector<const Symbol*> symbols;
  std::ranges::copy_if(bar.signs, std::back_inserter(symbols),
                       [](const Symbol* s) { return s->spot.family == Family::meter; });
  if (2 * count_of(symbols) < bar.reading->staff_count()) return {};
  const auto cost = [&](Head head, int choice) {
    float total = 0;
    for (const Symbol* symbol : symbols) total += symbol->cost(head, choice);
    return total;
  };
  std::vector<Candidate> candidates = {{{4, 4, Meter::Sign::common}, cost(Head::meter_sign, 1)},
                                       {{2, 2, Meter::Sign::cut}, cost(Head::meter_sign, 2)}};
  for (int beats = 1; beats <= 24; ++beats) {
    for (int unit = 0; unit <= 5; ++unit) {
      candidates.push_back({{beats, 1 << unit},
                            cost(Head::meter_sign, 0) + cost(Head::tens, beats / 10) + cost(Head::units, beats % 10) +
                                cost(Head::meter_unit, unit)});
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

Edges edges_of(const std::vector<SpottedBar>& bars, std::size_t i) {
  return {i == 0 || bars[i].repeat_start || bars[i - 1].ends_section(),
          i + 1 == bars.size() || bars[i + 1].repeat_start || bars[i].ends_section()};
}

// Tells 6/8 from 3/4, and 12/8 from 3/2, by where notes fall.
Meter unprinted_meter(Fraction length, std::span<const MeteredBar> bars) {
  int on_thirds = 0, on_half = 0;
  for (const MeteredBar& bar : bars) {
    for (const TimedChord& chord : bar.timing.chords) {
      const int weight = chord.chord->is_rest() || chord.chord->best(Head::beams_before) == 0;
      on_thirds += weight * (chord.onset * 3 == length || chord.onset * 3 == length * 2);
      on_half += weight * (chord.onset * 2 == length);
    }
  }
  const auto beats = static_cast<int>(length.numerator()), unit = static_cast<int>(length.denominator());
  const bool compound = beats == 3 && unit <= 4 && 2 * on_half > on_thirds;
  const int scale = compound ? 8 / unit : beats == 3 ? 1 : std::max(1, 4 / unit);
  return {beats * scale, unit * scale, Meter::Sign::hidden};
}

// The bars from one printed meter to the next.
class Section {
 public:
  Section(const std::vector<SpottedBar>& bars, std::size_t first, std::span<MeteredBar> results, int threads)
      : bars_(bars), first_(first), results_(results), threads_(threads) {}

  // Returns the meter. `current` is the one in force before, which carries on if the printed one is a ghost.
  Meter settle(std::vector<Candidate> candidates, std::optional<Meter> current) {
    std::map<Fraction, int> lengths;
    for (const MeteredBar& bar : results_) {
      const Fraction length = bar.timing.length;
      if (length > 0 && length <= 8 && 32 % length.denominator() == 0) ++lengths[length];
    }
    const float printed = candidates.empty() ? 0 : candidates[0].cost;
    if (candidates.empty() || 2 * lengths[candidates[0].meter.length()] <= count_of(results_)) {
      std::vector<Candidate> rivals(candidates.begin(), candidates.begin() + std::min(2, count_of(candidates)));
      if (current) rivals.push_back({*current, printed + kUnprintedMeter * 0.7F});
      for (const Fraction length : likely_lengths(lengths)) {
        const auto read = std::ranges::find(candidates, length, [](const Candidate& c) { return c.meter.length(); });
        const bool legible = read != candidates.end();
        rivals.push_back({legible ? read->meter : unprinted_meter(length, results_),
                          legible ? std::min(read->cost, printed + kUnprintedMeter) : 0});
      }
      if (rivals.empty()) rivals.push_back({{4, 4, Meter::Sign::hidden}});
      for (Candidate& rival : rivals) rival.cost += rivals.size() > 1 ? cost_under(rival.meter.length()) : 0;
      candidates = {std::ranges::min(rivals, {}, &Candidate::cost)};
    }
    return impose(candidates[0].meter);
  }

  Meter impose(Meter meter) {
    parallel_for(count_of(results_), threads_, [&](int i) { results_[i].timing = timing_under(i, meter.length()); });
    return meter;
  }

 private:
  // The commonest lengths and, in case unmarked triplets were missed or imagined, 2/3 and 3/2 of the commonest.
  std::vector<Fraction> likely_lengths(const std::map<Fraction, int>& counts) const {
    std::vector<std::pair<Fraction, int>> ranked(counts.rbegin(), counts.rend());
    std::erase_if(ranked, [](const auto& entry) { return entry.second == 0; });
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Fraction, int>::second);
    std::vector<Fraction> lengths;
    for (const auto& [length, count] : ranked) {
      if (lengths.size() < 3 && 4 * count >= ranked[0].second) lengths.push_back(length);
    }
    if (!ranked.empty() && ranked[0].first.numerator() % 3 == 0) {
      lengths.push_back(ranked[0].first * Fraction(2, 3));
    }
    if (!ranked.empty() && ranked[0].first.denominator() <= 4) lengths.push_back(ranked[0].first * Fraction(3, 2));
    return lengths;
  }

  Timing timing_under(int i, Fraction length) const {
    // A bar that fits by itself cannot do better, unless a whole rest in it is no longer a bar rest.
    if (results_[i].timing.length == length && length <= 1) return results_[i].timing;
    return time_bar(bars_[first_ + i], length, edges_of(bars_, first_ + i));
  }

  float cost_under(Fraction length) {
    if (costs_.contains(length)) return costs_[length];
    std::vector<float> costs(std::min(kSampleBars, count_of(results_)));
    parallel_for(count_of(costs), threads_,
                 [&](int i) { costs[i] = timing_under(i * count_of(results_) / count_of(costs), length).cost; });
    return costs_[length] = std::accumulate(costs.begin(), costs.end(), 0.F);
  }

  const std::vector<SpottedBar>& bars_;
  std::size_t first_;
  std::span<MeteredBar> results_;
  int threads_;
  std::map<Fraction, float> costs_;
};

}  // namespace

std::vector<MeteredBar> time_bars(const std::vector<SpottedBar>& bars, int threads, const std::map<int, Meter>& given) {
  std::vector<MeteredBar> results(bars.size());
  parallel_for(count_of(bars), threads, [&](int i) { results[i].timing = time_bar(bars[i], std::nullopt, {}); });
  std::optional<Meter> current;
  for (std::size_t first = 0, end = 0; first < bars.size(); first = end) {
    end = first + 1;
    while (end < bars.size() && printed_meters(bars[end]).empty() && !given.contains(static_cast<int>(end))) ++end;
    const std::vector<Candidate> printed = printed_meters(bars[first]);
    Section section(bars, first, std::span(results).subspan(first, end - first), threads);
    const auto hint = given.find(static_cast<int>(first));
    const Meter meter = hint != given.end() ? section.impose(hint->second) : section.settle(printed, current);
    if (meter != current || (!printed.empty() && printed[0].meter == meter)) results[first].meter = meter;
    current = meter;
    const Fraction full = meter.length();
    for (std::size_t i = first; i < end; ++i) {
      const Fraction length = results[i].timing.length;
      const auto completes = [&](std::size_t other) { return length + results[other].timing.length == full; };
      const bool split = (i > 0 && bars[i].starts_system && completes(i - 1)) ||
                         (i + 1 < end && bars[i + 1].starts_system && completes(i + 1));
      const Edges edges = edges_of(bars, i);
      const bool excused = length > 0 && length < full && (split || edges.opens || edges.closes);
      results[i].length = excused ? length : std::max(length, full);
      results[i].doubtful =
          length > 0
              ? length != full && !excused
              : std::ranges::none_of(bars[i].chords, [&](const Chord& c) { return fills_bar(bars[i], c, full); });
    }
  }
  return results;
}

}  // namespace primavista
