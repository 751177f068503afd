#include "reader/staff_writer.h"

#include "reader/smoothing.h"
#include "reader/voices.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

// Both ends of a tie must be seen, so each need only be fairly likely.
constexpr float kLeastTieChance = 0.25F;

// The onset of the first of a staff's chords to the right of x; with `staff` at -1, of any staff's.
Fraction onset_after(const MeteredBar& bar, int staff, float x) {
  const auto next = std::ranges::find_if(bar.timing.chords, [&](const TimedChord& timed) {
    return (staff < 0 || timed.chord->staff == staff) && timed.chord->x > x;
  });
  return next == bar.timing.chords.end() ? bar.length : next->onset;
}

std::optional<Direction> direction_of(const Symbol& symbol, const MeteredBar& bar) {
  using enum Direction::Kind;
  const int sign = symbol.best(Head::sign);
  const Fraction last = bar.timing.chords.empty() ? Fraction() : bar.timing.chords.back().onset;
  const Fraction onset = std::min(last, onset_after(bar, -1, symbol.spot.x - 2.5F)), end = onset_after(bar, -1, symbol.spot.x);
  const bool above = symbol.spot.row < kMiddleRow;
  if (sign < count_of(kDynamics)) return Direction{onset, dynamic, std::string(kDynamics[sign]), above};
  switch (static_cast<Sign>(sign)) {
    case Sign::crescendo_start: return Direction{onset, crescendo, "", above};
    case Sign::diminuendo_start: return Direction{onset, diminuendo, "", above};
    case Sign::crescendo_end:
    case Sign::diminuendo_end: return Direction{end, hairpin_end, "", above};
    case Sign::pedal_down: return Direction{onset, pedal_down};
    case Sign::pedal_up: return Direction{end, pedal_up};
    case Sign::segno: return Direction{onset, segno, "", true};
    case Sign::coda: return Direction{onset, coda, "", true};
    default: return std::nullopt;
  }
}

void join_beams(Voice& voice, const std::vector<TimedChord>& line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    std::size_t j = i + 1;
    while (j < line.size() && (voice[j].is_rest() || (voice[j].is_grace() && !voice[i].is_grace()))) ++j;
    if (j == line.size() || voice[i].is_rest()) continue;
    const auto cost = [&](int beams) { return line[i].chord->cost(Head::beams_after, beams) + line[j].chord->cost(Head::beams_before, beams); };
    for (int beams = 1; beams < kClassCounts[static_cast<std::size_t>(Head::beams_after)]; ++beams) {
      if (cost(beams) < cost(voice[i].beams_to_next)) voice[i].beams_to_next = beams;
    }
  }
}

}  // namespace

Event bar_rest(Fraction length) {
  Event rest;
  rest.length = length;
  rest.value = {0};
  rest.bar_rest = true;
  return rest;
}

void StaffWriter::begin_system(std::span<const SpottedBar> bars, int staff) {
  constexpr float kChange = 3, kShifted = 0.3F;
  std::vector<const Chord*> chords;
  std::vector<Observation<5>> observations = {{{kChange / 2, kChange / 2, 0, kChange / 2, kChange / 2}, 0}};
  for (const SpottedBar& bar : bars) {
    for (const Chord& chord : bar.chords) {
      if (chord.staff != staff || chord.is_rest()) continue;
      chords.push_back(&chord);
      Observation<5>& observation = observations.emplace_back();
      observation.change_cost = kChange;
      for (int i = 0; i < 5; ++i) observation.costs[i] = std::min(8.F, chord.cost(Head::octave_line, i)) + (i == 2 ? 0 : kShifted);
    }
  }
  const std::vector<int> choices = smooth_choices(observations);
  octave_lines_.clear();
  for (std::size_t i = 0; i < chords.size(); ++i) octave_lines_[chords[i]] = choices[i + 1] - 2;
}

void StaffWriter::write_clefs(const SpottedBar& bar, const MeteredBar& metered, int staff, StaffBar& result) {
  constexpr float kRareClef = 1.5F, kRestatedClef = -2;
  clefs_ = {{-1e9F, clef_}};
  result.clefs.push_back({0, clef_});
  for (const Symbol* symbol : std::span(bar.signs).subspan(bar.carried)) {
    if (symbol->spot.family != Family::clef || symbol->spot.staff != staff) continue;
    const bool opening = bar.starts_system && clefs_.size() == 1 && symbol->spot.x < bar.chords.front().x;
    clef_ = std::ranges::min(kClefs, {}, [&](const Clef& clef) {
      const auto index = std::ranges::find(kClefs, clef) - kClefs.begin();
      return symbol->cost(Head::clef, index) + (opening && clef == clef_ ? kRestatedClef : index > 4 ? kRareClef : 0);
    });
    clefs_[symbol->spot.x] = clef_;
    const bool first = std::ranges::none_of(bar.chords, [&](const Chord& c) { return c.staff == staff && c.x < symbol->spot.x; });
    result.clefs.push_back({first ? Fraction() : onset_after(metered, staff, symbol->spot.x), clef_});
  }
}

Event StaffWriter::event_of(const TimedChord& timed) const {
  const Chord& chord = *timed.chord;
  Event event;
  event.onset = timed.onset;
  event.value = timed.value;
  event.length = chord.is_grace() ? Fraction() : timed.value.length();
  event.tuplet_shown = chord.best(Head::tuplet_shown) == 1;
  if (chord.best(mark_head(static_cast<int>(Mark::fermata))) == 1) event.add(Mark::fermata);
  if (chord.is_rest()) return event;

  const auto size = static_cast<NoteSize>(chord.best(Head::size));
  if (chord.is_grace()) event.grace = size == NoteSize::slashed_grace ? Grace::slashed : Grace::plain;
  event.cue = !chord.is_grace() && size == NoteSize::cue;
  if (event.value.halvings > 0) event.stem = chord.symbols[0]->spot.family == Family::stem_down ? Stem::down : Stem::up;
  event.tremolo_strokes = chord.best(Head::tremolo_strokes);
  for (int mark = 0; mark < kMarkCount; ++mark) event.marks[mark] = chord.best(mark_head(mark)) == 1;
  const int middle = std::prev(clefs_.upper_bound(chord.x))->second.middle_line_degree() + 7 * octave_lines_.at(&chord);
  for (const Symbol* symbol : chord.symbols) {
    const int row = symbol->spot.row + symbol->best(Head::row_error) - kMostRowError;
    const Pitch pitch{std::clamp(middle + kMiddleRow - row, 0, 69)};
    if (std::ranges::find(event.notes, pitch, &Note::pitch) != event.notes.end()) continue;
    event.notes.push_back({pitch, static_cast<Accidental>(symbol->best(Head::accidental, 6)), symbol->probability(Head::tie_start) > kLeastTieChance,
                           symbol->probability(Head::tie_stop) > kLeastTieChance});
  }
  return event;
}

StaffBar StaffWriter::write(const SpottedBar& bar, const MeteredBar& metered, int staff) {
  StaffBar result;
  write_clefs(bar, metered, staff, result);
  const std::vector<std::vector<TimedChord>> lines = find_voices(bar, metered.timing, staff);
  std::multimap<float, std::pair<int, int>> by_x;
  for (const std::vector<TimedChord>& line : lines) {
    Voice& voice = result.voices.emplace_back();
    for (const TimedChord& timed : line) {
      if (!timed.chord->is_rest()) by_x.insert({timed.chord->x, {count_of(result.voices) - 1, count_of(voice)}});
      voice.push_back(event_of(timed));
    }
    join_beams(voice, line);
    group_tuplets(voice);
  }
  for (const auto& [x, place] : by_x) {
    const Chord& chord = *lines[place.first][place.second].chord;
    Event& event = result.voices[place.first][place.second];
    slurs_.add(event, score_staff_, place.first, chord.best(Head::slur_starts), chord.best(Head::slur_stops));
    result.octave_lines.push_back({event.onset, octave_lines_.at(&chord)});
  }
  if (by_x.empty()) result.octave_lines.push_back({0, 0});
  const bool rests = std::ranges::any_of(bar.chords, [&](const Chord& c) { return c.staff == staff && fills_bar(bar, c, metered.length); });
  if (rests || staff < 0) result.voices.push_back({bar_rest(metered.length)});
  for (const Symbol* symbol : std::span(bar.signs).subspan(bar.carried)) {
    if (symbol->spot.family != Family::sign || symbol->spot.staff != staff) continue;
    if (const std::optional<Direction> direction = direction_of(*symbol, metered)) result.directions.push_back(*direction);
  }
  return result;
}

}  // namespace primavista
