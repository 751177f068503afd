#include "reader/decode.h"

#include <functional>
#include <utility>

#include "reader/bar_repeats.h"
#include "reader/confidence.h"
#include "reader/events.h"
#include "reader/hints.h"
#include "reader/signatures.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

// The number on a rest of many bars, where every staff has one; otherwise 1.
int bars_of_rest(const SpottedBar& bar) {
  const auto many = [](const Chord& c) {
    return c.is_rest() && c.best(Head::value) == static_cast<int>(RestValue::many_bars);
  };
  if (bar.chords.empty() || !std::ranges::all_of(bar.chords, many)) return 1;
  return std::max(1, 10 * bar.chords[0].best(Head::tens) + bar.chords[0].best(Head::units));
}

// A first ending runs to its repeat sign, and is no ending without one. A later one follows the repeat sign.
void mark_endings(const std::vector<SpottedBar>& spotted, std::vector<Bar>& bars) {
  constexpr std::size_t kLongestEnding = 8;
  for (std::size_t first = 0; first < bars.size(); ++first) {
    const auto sign = std::ranges::find_if(spotted[first].signs, [](const Symbol* symbol) {
      return symbol->spot.family == Family::sign && symbol->best(Head::sign) == static_cast<int>(Sign::ending_start);
    });
    if (sign == spotted[first].signs.end()) continue;
    const int before = first > 0 && bars[first - 1].repeat_end ? bars[first - 1].ending : 0;
    std::size_t last = first;
    while (before == 0 && last < bars.size() && !bars[last].repeat_end) ++last;
    if (last == bars.size() || last >= first + kLongestEnding) continue;
    for (std::size_t i = first; i <= last; ++i) bars[i].ending = std::min(before + 1, 9);
  }
}

void fill_staves(const std::vector<SpottedBar>& spotted, const std::vector<MeteredBar>& metered, const PartPlan& plan,
                 const Corrections& given, std::vector<Bar>& bars) {
  std::vector<StaffContext> contexts;
  std::vector<std::vector<int>> keys;
  for (const Part& part : plan.parts) {
    for (int i = 0; i < part.staves; ++i) {
      contexts.emplace_back(kClefs[std::min(i, 1)], find_clefs(spotted, plan, count_of(keys)));
      keys.push_back(find_keys(spotted, plan, count_of(keys)));
      correct_keys(keys.back(), given.keys[keys.size() - 1]);
    }
  }
  SlurPairer slurs;
  for (int b = 0; b < count_of(bars); ++b) {
    const std::vector<int>& places = plan.staves.at(spotted[b].reading);
    if (spotted[b].starts_system) slurs.expire();
    for (int s = 0; s < count_of(contexts); ++s) {
      if (spotted[b].starts_system) {
        const auto first = spotted.begin() + b,
                   end = std::find_if(first + 1, spotted.end(), std::mem_fn(&SpottedBar::starts_system));
        const auto place = std::ranges::find(places, s);
        contexts[s].begin_system({first, end}, place == places.end() ? -1 : static_cast<int>(place - places.begin()));
      }
      const auto clef = given.clefs[s].contains(b) ? std::optional(given.clefs[s].at(b)) : std::nullopt;
      StaffBar& staff = bars[b].staves.emplace_back(contexts[s].begin_bar(spotted[b], metered[b], clef));
      if (b == 0 || keys[s][b] != keys[s][b - 1]) staff.key = keys[s][b];
      staff.voices = {{bar_rest(bars[b].length)}};  // Stays if the staff is not printed.
    }
    for (int s = 0; s < count_of(places); ++s) {
      bars[b].staves[places[s]].voices = voices_of(spotted[b], metered[b], s, places, contexts, slurs);
      bars[b].staves[places[s]].region = spotted[b].reading->box_of(s, spotted[b].left, spotted[b].right);
      bars[b].staves[places[s]].directions = directions_of(spotted[b], metered[b], s);
    }
  }
}

// Where a keyboard staff is blank, with not even a rest, and the other has a voice to spare, that is the first hand's.
void return_to_own_staff(StaffBar& upper, StaffBar& lower) {
  for (const int shift : {1, -1}) {
    std::vector<Voice>&blank = (shift > 0 ? upper : lower).voices, &full = (shift > 0 ? lower : upper).voices;
    if (!blank.empty() || full.size() < 2) continue;
    const auto voice = shift > 0 ? full.begin() : std::prev(full.end());
    if (std::ranges::any_of(*voice, [](const Event& event) {
          return event.is_rest() || std::ranges::any_of(event.notes, &Note::staff_shift);
        }))
      continue;
    for (Event& event : *voice) {
      for (Note& note : event.notes) note.staff_shift = shift;
    }
    blank.push_back(std::move(*voice));
    full.erase(voice);
  }
}

// A rest of many bars becomes so many bars.
void append(Bar bar, int count, Score& score) {
  Bar silent;
  silent.length = bar.length;
  silent.staves.resize(bar.staves.size());
  for (std::size_t s = 0; s < bar.staves.size(); ++s) {
    silent.staves[s].voices = {{bar_rest(bar.length)}};
    silent.staves[s].region = bar.staves[s].region;
  }
  if (count > 1) bar.multi_rest = count;
  const Barline barline = std::exchange(bar.barline, Barline::single);
  const bool repeat_end = std::exchange(bar.repeat_end, false);
  score.bars.push_back(std::move(bar));
  score.bars.insert(score.bars.end(), count - 1, silent);
  score.bars.back().barline = barline;
  score.bars.back().repeat_end = repeat_end;
}

}  // namespace

Score decode(const std::vector<Reading>& systems, int threads, const Hints& hints) {
  const std::vector<SpottedBar> spotted = find_bars(systems);
  if (spotted.empty()) return {};
  const PartPlan plan = plan_parts(systems, hints);
  Score score;
  score.parts = plan.parts;
  std::vector<int> counts(spotted.size());
  std::ranges::transform(spotted, counts.begin(), bars_of_rest);
  const Corrections given = corrections_of(hints.signatures, counts, score.staff_count());
  const std::vector<MeteredBar> metered = time_bars(spotted, threads, given.meters);

  std::vector<Bar> bars(spotted.size());
  for (std::size_t b = 0; b < bars.size(); ++b) {
    Bar& bar = bars[b];
    bar.length = metered[b].length;
    bar.meter = metered[b].meter;
    bar.doubtful = metered[b].doubtful;
    bar.barline = spotted[b].barline;
    bar.repeat_start = spotted[b].repeat_start;
    bar.repeat_end = spotted[b].repeat_end;
    bar.new_system = b > 0 && spotted[b].starts_system;
    bar.new_page = bar.new_system && spotted[b].reading->starts_page;
  }
  mark_endings(spotted, bars);
  fill_staves(spotted, metered, plan, given, bars);
  mark_bar_repeats(spotted, plan, bars);
  for (std::size_t b = 0; b < bars.size(); ++b) {
    bars[b].confidence = bar_confidence(spotted[b], metered[b], bars[b]);
    append(std::move(bars[b]), counts[b], score);
  }
  normalize(score);
  int staff = 0;
  for (const Part& part : score.parts) {
    staff += part.staves;
    if (part.staves != 2) continue;
    for (Bar& bar : score.bars) return_to_own_staff(bar.staves[staff - 2], bar.staves[staff - 1]);
  }
  drop_loose_ties(score);  // By staff position, so that ties can carry accidentals over barlines.
  sound_accidentals(score);
  fill_bar_repeats(score);
  drop_loose_ties(score);  // By pitch.
  return score;
}

}  // namespace primavista
