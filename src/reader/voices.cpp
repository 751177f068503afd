#include "reader/voices.h"

#include <utility>

namespace primavista {
namespace {

using Line = std::vector<TimedChord>;

constexpr float kNewVoice = -4;

// How well a chord carries a voice on.
float continuity(const Reading& reading, const Line& voice, const TimedChord& next) {
  const TimedChord& last = voice.back();
  const Fraction end = last.end();
  if (end > next.onset) return -1e9F;
  // A tuplet stays in one voice, and no other note breaks into it.
  const bool in_tuplet = end == next.onset && odd_part(end.denominator()) > 1 && last.value.tuplet != Tuplet{};
  if (in_tuplet && odd_part(next.value.tuplet) != odd_part(last.value.tuplet)) return -1e9F;
  const bool near = link_applies(Link::voice, last.chord->symbols[0]->spot, next.chord->symbols[0]->spot);
  const float same = near ? link_between(reading, Link::voice, *last.chord, *next.chord)
                     : last.chord->best(Head::voice) == next.chord->best(Head::voice) ? 1
                                                                                      : -1;
  const float beamed = std::clamp(link_between(reading, Link::beam, *last.chord, *next.chord), 0.F, 4.F);
  return std::clamp(same, voice.size() > 1 || end < next.onset ? -5.F : -8.F, 5.F) + 2 * beamed +
         (in_tuplet ? 12.F : 0.F) + (end == next.onset ? 2.5F : 0);
}

void place_together(const Reading& reading, std::vector<TimedChord> chords, std::vector<Line>& voices) {
  while (!chords.empty()) {
    // Programs that read the result cope badly with many voices.
    float best = voices.size() < 3 ? kNewVoice : -100;
    std::size_t chosen = 0, target = voices.size();
    for (std::size_t c = 0; c < chords.size(); ++c) {
      for (std::size_t v = 0; v < voices.size(); ++v) {
        const float fit = continuity(reading, voices[v], chords[c]);
        if (fit > best) std::tie(best, chosen, target) = std::tuple(fit, c, v);
      }
    }
    (target < voices.size() ? voices[target] : voices.emplace_back()).push_back(chords[chosen]);
    chords.erase(chords.begin() + static_cast<std::ptrdiff_t>(chosen));
  }
}

// A grace note leads to the next chord on its right, or else ends the voice.
void place_grace(const Reading& reading, const Chord& grace, std::vector<Line>& voices) {
  if (voices.empty()) voices.emplace_back();
  const auto next_in = [&](Line& voice) {
    return std::ranges::find_if(voice, [&](const TimedChord& c) { return c.chord->x > grace.x; });
  };
  Line& voice = *std::ranges::min_element(voices, {}, [&](Line& line) {
    const auto next = std::find_if(next_in(line), line.end(), [](const TimedChord& c) { return !c.chord->is_grace(); });
    if (next == line.end()) return 1e6F - static_cast<float>(line.size());
    return next->chord->x - 0.4F * std::clamp(link_between(reading, Link::voice, grace, *next->chord), -5.F, 5.F) +
           (next->chord->is_rest() ? 2.F : 0.F);
  });
  const auto next = next_in(voice);
  Fraction onset = next != voice.end() ? next->onset : voice.empty() ? 0 : voice.back().onset;
  if (next == voice.end() && !voice.empty() && !voice.back().chord->is_grace()) onset += voice.back().value.length();
  voice.insert(next,
               {&grace, onset, {std::max(1, grace.best(Head::value, kPlainValueCount) - 1), grace.best(Head::dots)}});
}

}  // namespace

std::vector<Line> find_voices(const SpottedBar& bar, const Timing& timing, int staff) {
  std::vector<Line> voices;
  std::vector<TimedChord> together;
  for (const TimedChord& chord : timing.chords) {
    if (chord.chord->staff != staff) continue;
    if (!together.empty() && together[0].onset != chord.onset)
      place_together(*bar.reading, std::exchange(together, {}), voices);
    together.push_back(chord);
  }
  place_together(*bar.reading, together, voices);
  for (const Chord& chord : bar.chords) {
    if (chord.staff == staff && chord.is_grace() && chord.symbols[0]->best(Head::real) == 1)
      place_grace(*bar.reading, chord, voices);
  }
  return voices;
}

}  // namespace primavista
