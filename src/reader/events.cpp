#include "reader/events.h"

#include "reader/confidence.h"
#include "reader/voices.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

// Both ends of a tie must be seen, so each need only be fairly likely.
constexpr float kLeastTieChance = 0.25F;

Fraction onset_after(const MeteredBar& bar, float x) {
  const auto next =
      std::ranges::find_if(bar.timing.chords, [&](const TimedChord& timed) { return timed.chord->x > x; });
  return next == bar.timing.chords.end() ? bar.length : next->onset;
}

std::optional<Direction> direction_of(const Symbol& symbol, const MeteredBar& bar) {
  using enum Direction::Kind;
  const int sign = symbol.best(Head::sign);
  const Fraction last = bar.timing.chords.empty() ? Fraction() : bar.timing.chords.back().onset;
  const Fraction onset = std::min(last, onset_after(bar, symbol.spot.x - 2.5F)), end = onset_after(bar, symbol.spot.x);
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
    const auto cost = [&](int beams) {
      return line[i].chord->cost(Head::beams_after, beams) + line[j].chord->cost(Head::beams_before, beams);
    };
    for (int beams = 1; beams < kClassCounts[static_cast<std::size_t>(Head::beams_after)]; ++beams) {
      if (cost(beams) < cost(voice[i].beams_to_next)) voice[i].beams_to_next = beams;
    }
  }
}

Event event_of(const Reading& reading, const TimedChord& timed, std::span<const int> places,
               std::span<const StaffContext> contexts) {
  const Chord& chord = *timed.chord;
  Event event;
  event.onset = timed.onset;
  event.region = reading.box_of(*chord.symbols[0]);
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
  for (int mark = 0; mark < kMarkHeadCount; ++mark) event.marks[mark] = chord.best(mark_head(mark)) == 1;
  for (const Symbol* symbol : chord.symbols) {
    const int printed = places[symbol->spot.staff];
    const Pitch pitch = contexts[printed].pitch_of(*symbol, chord);
    if (std::ranges::find(event.notes, pitch, &Note::pitch) != event.notes.end()) continue;
    event.notes.push_back({pitch, static_cast<Accidental>(symbol->best(Head::accidental, 6)),
                           symbol->probability(Head::tie_start) > kLeastTieChance,
                           symbol->probability(Head::tie_stop) > kLeastTieChance, printed - places[chord.staff]});
    Note& note = event.notes.back();
    note.head = static_cast<HeadShape>(symbol->best(Head::head_shape, 5));
    note.region = reading.box_of(*symbol);
    note.confidence = note_confidence(cost_of_note(*symbol, timed) + contexts[printed].cost_of(*symbol, chord));
    event.region = united(event.region, note.region);
  }
  return event;
}

}  // namespace

std::vector<Voice> voices_of(const SpottedBar& bar, const MeteredBar& metered, int staff, std::span<const int> places,
                             std::span<const StaffContext> contexts, SlurPairer& slurs) {
  const std::vector<std::vector<TimedChord>> lines = find_voices(bar, metered.timing, staff);
  std::vector<Voice> voices;
  std::multimap<float, std::pair<int, int>> by_x;
  for (const std::vector<TimedChord>& line : lines) {
    Voice& voice = voices.emplace_back();
    for (const TimedChord& timed : line) {
      if (!timed.chord->is_rest()) by_x.insert({timed.chord->x, {count_of(voices) - 1, count_of(voice)}});
      voice.push_back(event_of(*bar.reading, timed, places, contexts));
    }
    join_beams(voice, line);
    group_tuplets(voice);
  }
  for (const auto& [x, place] : by_x) {
    const auto [voice, index] = place;
    const Chord& chord = *lines[voice][index].chord;
    slurs.add(voices[voice][index], places[staff], voice, chord.best(Head::slur_starts), chord.best(Head::slur_stops));
  }
  for (const Symbol* sign : std::span(bar.signs).subspan(bar.carried)) {
    if (sign->spot.family != Family::sign || sign->spot.staff != staff || by_x.empty() ||
        sign->best(Head::sign) != static_cast<int>(Sign::roll))
      continue;
    const auto distance = [&](const auto& entry) { return std::abs(entry.first - sign->spot.x); };
    const auto [voice, index] = std::ranges::min_element(by_x, {}, distance)->second;
    voices[voice][index].add(Mark::roll);
  }
  const auto whole = std::ranges::find_if(
      bar.chords, [&](const Chord& c) { return c.staff == staff && fills_bar(bar, c, metered.length); });
  if (whole != bar.chords.end()) {
    voices.push_back({bar_rest(metered.length)});
    voices.back()[0].region = bar.reading->box_of(*whole->symbols[0]);
  }
  return voices;
}

std::vector<Direction> directions_of(const SpottedBar& bar, const MeteredBar& metered, int staff) {
  std::vector<Direction> directions;
  for (const Symbol* symbol : std::span(bar.signs).subspan(bar.carried)) {
    if (symbol->spot.family != Family::sign || symbol->spot.staff != staff) continue;
    if (const std::optional<Direction> direction = direction_of(*symbol, metered)) directions.push_back(*direction);
  }
  return directions;
}

}  // namespace primavista
