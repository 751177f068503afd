#include "reader/confidence.h"

#include <set>

#include "primavista/reader.h"

namespace primavista {
namespace {

// Logistic regressions, fitted on synthetic pages by bench/confidence.py.
constexpr float kNoteBias = 1.71F, kNoteSlope = 0.57F;
constexpr float kBarBias = 0.91F, kBarSlope = 0.74F;
constexpr float kMissWeight = 8;  // Where one note is nearly seen, others are often not seen at all.
constexpr float kMisfit = 2;      // Too few synthetic bars miss their meter for this to be fitted.

constexpr float kLeastDoubt = 1e-4F;

// The number of notes and rests that the networks expect to be real, among those that were not used.
float expected_misses(const SpottedBar& spotted, const MeteredBar& metered) {
  std::set<const Symbol*> used;
  for (const TimedChord& timed : metered.timing.chords)
    used.insert(timed.chord->symbols.begin(), timed.chord->symbols.end());
  for (const Chord& chord : spotted.chords) {
    const bool untimed = chord.is_grace() || fills_bar(spotted, chord, metered.length);
    if (untimed && chord.symbols[0]->best(Head::real) == 1) used.insert(chord.symbols.begin(), chord.symbols.end());
  }
  float misses = 0;
  for (const Symbol& symbol : spotted.reading->symbols) {
    const Spot& spot = symbol.spot;
    if (is_timed(spot.family) && spot.x >= spotted.left && spot.x < spotted.right && !used.contains(&symbol))
      misses += symbol.probability(Head::real);
  }
  return misses;
}

// The networks' own chance of an error, from before calibration.
float doubt_of(const Note& note) {
  return sigmoid((kNoteBias - std::log(note.confidence / (1 - note.confidence))) / kNoteSlope);
}

}  // namespace

float cost_of_note(const Symbol& note, const TimedChord& timed) {
  const Chord& chord = *timed.chord;
  const auto chance = [&](Head head, int choice) { return std::exp(-chord.cost(head, choice)); };
  const auto ratio = [](Tuplet tuplet) { return Fraction(tuplet.actual, tuplet.normal); };
  float tuplet = 0;
  for (int i = 0; i < count_of(kTuplets); ++i)
    tuplet += ratio(kTuplets[i]) == ratio(timed.value.tuplet) ? chance(Head::tuplet, i) : 0;
  const float grace = chance(Head::size, static_cast<int>(NoteSize::slashed_grace)) +
                      chance(Head::size, static_cast<int>(NoteSize::plain_grace));
  // An unnumbered tuplet is known from the bar, which the networks do not count.
  const float shared = std::min(1.F, std::max(0.6F, tuplet) * std::max(grace, 1 - grace));
  return note.cost(Head::real, 1) + note.cost(Head::row_error, note.best(Head::row_error)) +
         note.cost(Head::accidental, note.best(Head::accidental, 6)) + chord.cost(Head::dots, timed.value.dots) +
         chord.cost(Head::value, timed.value.halvings + 1) - std::log(shared);
}

float note_confidence(float cost) {
  return sigmoid(kNoteBias - kNoteSlope * std::log(std::expm1(std::clamp(cost, kLeastDoubt, 8.F))));
}

float bar_confidence(const SpottedBar& spotted, const MeteredBar& metered, const Bar& bar) {
  float errors = kLeastDoubt + kMissWeight * expected_misses(spotted, metered);
  for (const StaffBar& staff : bar.staves) {
    for (const Voice& voice : staff.voices) {
      for (const Event& event : voice) {
        for (const Note& note : event.notes) errors += doubt_of(note);
      }
    }
  }
  return sigmoid(kBarBias - kBarSlope * std::log(errors) - (bar.doubtful ? kMisfit : 0));
}

bool needs_checking(const Bar& bar) { return bar.doubtful || bar.confidence < 0.85F; }

}  // namespace primavista
