#include "reader/staff_context.h"

#include <utility>

#include "reader/smoothing.h"

namespace primavista {

bool StaffContext::holds(const Chord& chord) const {
  return !chord.is_rest() &&
         std::ranges::any_of(chord.symbols, [&](const Symbol* symbol) { return symbol->spot.staff == staff_; });
}

void StaffContext::begin_system(std::span<const SpottedBar> bars, int staff) {
  constexpr float kChange = 3, kShifted = 0.3F, kMostCost = 8;
  staff_ = staff;
  std::vector<const Chord*> chords;
  std::vector<Observation<5>> observations = {{{kChange / 2, kChange / 2, 0, kChange / 2, kChange / 2}, 0}};
  for (const SpottedBar& bar : bars) {
    for (const Chord& chord : bar.chords) {
      if (!holds(chord)) continue;
      chords.push_back(&chord);
      Chord own;
      std::ranges::copy_if(chord.symbols, std::back_inserter(own.symbols),
                           [&](const Symbol* s) { return s->spot.staff == staff; });
      Observation<5>& observation = observations.emplace_back();
      observation.change_cost = kChange;
      for (int i = 0; i < 5; ++i)
        observation.costs[i] = std::min(kMostCost, own.cost(Head::octave_line, i)) + (i == 2 ? 0 : kShifted);
    }
  }
  const std::vector<int> choices = smooth_choices(observations);
  octave_lines_.clear();
  for (std::size_t i = 0; i < chords.size(); ++i) octave_lines_[chords[i]] = choices[i + 1] - 2;
}

StaffBar StaffContext::begin_bar(const SpottedBar& bar, const MeteredBar& metered, std::optional<Clef> given) {
  StaffBar result;
  if (given) std::tie(clef_, clef_cost_) = std::pair(*given, 0);
  for (const Symbol& ghost : bar.reading->symbols) {
    const Spot& spot = ghost.spot;
    if (spot.family == Family::clef && spot.staff == staff_ && spot.x >= bar.left && spot.x < bar.right &&
        !clefs_.contains(&ghost) && kClefs[ghost.best(Head::clef, count_of(kClefs))] != clef_)
      clef_cost_ += ghost.cost(Head::real, 0);
  }
  clefs_by_x_ = {{-1e9F, {clef_, clef_cost_}}};
  result.clefs.push_back({0, clef_});
  const auto own = [&](const Chord& chord) { return chord.is_rest() ? chord.staff == staff_ : holds(chord); };
  for (const Symbol* symbol : std::span(bar.signs).subspan(bar.carried)) {
    if (!clefs_.contains(symbol)) continue;
    const float x = symbol->spot.x;
    const auto next = std::ranges::find_if(metered.timing.chords,
                                           [&](const TimedChord& t) { return own(*t.chord) && t.chord->x > x; });
    const bool first = std::ranges::none_of(bar.chords, [&](const Chord& chord) { return own(chord) && chord.x < x; });
    const Clef clef = clefs_.at(symbol);
    const bool changed = std::exchange(printed_, clef) != clef && !(given && first);
    if (changed) clef_ = clef;
    clef_cost_ = clef_ == clef ? symbol->cost(Head::clef, std::ranges::find(kClefs, clef) - kClefs.begin()) : 0;
    if (changed) clef_cost_ += symbol->cost(Head::real, 1);
    clefs_by_x_[x] = {clef_, clef_cost_};
    result.clefs.push_back({first                                 ? Fraction()
                            : next == metered.timing.chords.end() ? metered.length
                                                                  : next->onset,
                            clef_});
  }
  for (const TimedChord& timed : metered.timing.chords) {
    if (holds(*timed.chord)) result.octave_lines.push_back({timed.onset, octave_lines_.at(timed.chord)});
  }
  if (result.octave_lines.empty()) result.octave_lines.push_back({0, 0});
  return result;
}

Pitch StaffContext::pitch_of(const Symbol& note, const Chord& chord) const {
  constexpr int kHighestDegree = 69;
  const int middle =
      std::prev(clefs_by_x_.upper_bound(chord.x))->second.first.middle_line_degree() + 7 * octave_lines_.at(&chord);
  const int row = note.spot.row + note.best(Head::row_error) - kMostRowError;
  return {std::clamp(middle + kMiddleRow - row, 0, kHighestDegree)};
}

float StaffContext::cost_of(const Symbol& note, const Chord& chord) const {
  // Both were weighed against their neighbours, so one symbol's word counts for little.
  constexpr float kWeight = 0.3F, kMostCost = 2;
  const float cost = std::prev(clefs_by_x_.upper_bound(chord.x))->second.second +
                     note.cost(Head::octave_line, octave_lines_.at(&chord) + 2);
  return kWeight * std::min(kMostCost, cost);
}

}  // namespace primavista
