#include "reader/bar_repeats.h"

namespace primavista {

void mark_bar_repeats(const std::vector<SpottedBar>& spotted, const PartPlan& plan, std::vector<Bar>& bars) {
  for (int b = 0; b < count_of(bars); ++b) {
    const SpottedBar& bar = spotted[b];
    for (const Chord& chord : bar.chords) {
      const auto value = static_cast<RestValue>(chord.best(Head::value));
      if (!chord.is_rest() || chord.best(Head::real) == 0) continue;
      if (value != RestValue::repeat_bar && value != RestValue::repeat_two_bars) continue;
      // The sign for two bars stands on the barline between them.
      const int count = value == RestValue::repeat_bar ? 1 : 2;
      const int first = count == 2 && chord.x - bar.left < bar.right - chord.x ? b - 1 : b;
      for (int i = std::max(0, first); i < std::min(first + count, count_of(bars)); ++i) {
        StaffBar& staff = bars[i].staves[plan.staves.at(bar.reading)[chord.staff]];
        const auto is_silent = [](const Voice& voice) { return std::ranges::all_of(voice, &Event::is_rest); };
        if (!std::ranges::all_of(staff.voices, is_silent)) continue;
        staff.repeats = count;
        if (spotted[i].chords.empty()) bars[i].doubtful = false;
      }
    }
  }
}

void fill_bar_repeats(Score& score) {
  for (int b = 0; b < count_of(score.bars); ++b) {
    Bar& bar = score.bars[b];
    for (int s = 0; s < count_of(bar.staves); ++s) {
      StaffBar& staff = bar.staves[s];
      if (staff.repeats == 0) continue;
      if (staff.repeats > b || score.bars[b - staff.repeats].length != bar.length) {
        staff.repeats = 0;
        bar.doubtful = true;
        bar.confidence = 0;
        continue;
      }
      const Bar& source = score.bars[b - staff.repeats];
      staff.voices = source.staves[s].voices;
      bar.confidence = std::min(bar.confidence, source.confidence);
      for (Voice& voice : staff.voices) {
        for (Event& event : voice) {
          event.slur_starts = event.slur_stops = {};
          event.region = staff.region;
          for (Note& note : event.notes) note.region = staff.region;
        }
      }
    }
  }
}

}  // namespace primavista
