#include "formats/abc_staves.h"

#include <algorithm>

#include "base/numbers.h"
#include "formats/limits.h"

namespace primavista::abc {
namespace {

using Staff = std::vector<TuneVoice*>;

// Round brackets hold the voices of a staff, and braces the staves of a part. A voice that is not named gets its own.
std::vector<Staff> group(Score& score, std::vector<TuneVoice>& voices, std::string_view layout) {
  std::vector<Staff> staves;
  std::set<const TuneVoice*> placed;
  int in_staff = -1, in_part = -1;  // Voices since the open bracket.
  const auto place = [&](TuneVoice& voice) {
    if (voice.bars.empty() || !placed.insert(&voice).second) return;
    if (in_staff <= 0 && !(voice.merge && !staves.empty())) {
      staves.emplace_back();
      if (in_part <= 0) score.parts.push_back(voice.part);
      if (in_part > 0) ++score.parts.back().staves;
    }
    if (score.parts.back().name.empty()) score.parts.back().name = voice.part.name;
    staves.back().push_back(&voice);
    check_voice_count(count_of(staves.back()));
    in_staff += in_staff >= 0;
    in_part += in_part >= 0;
  };
  while (!layout.empty()) {
    const std::string_view id = layout.substr(0, layout.find_first_of(" \t()[]{}|*"));
    if (layout[0] == '(' || layout[0] == ')') in_staff = layout[0] == '(' ? 0 : -1;
    if (layout[0] == '{' || layout[0] == '}') in_part = layout[0] == '{' ? 0 : -1;
    if (const auto voice = std::ranges::find(voices, id, &TuneVoice::id); !id.empty() && voice != voices.end())
      place(*voice);
    layout.remove_prefix(std::max<std::size_t>(1, id.size()));
  }
  in_staff = in_part = -1;
  for (TuneVoice& voice : voices) place(voice);
  return staves;
}

// Adds a voice's bar to the score's, `offset` into it.
void take_bar(Bar& bar, StaffBar& staff, Bar& from, Fraction offset, bool leads_staff, bool gives_clefs) {
  StaffBar& content = from.staves[0];
  if (offset == 0) {
    if (!bar.meter) bar.meter = from.meter;
    if (bar.ending == 0) std::tie(bar.ending, bar.further_endings) = std::tie(from.ending, from.further_endings);
    if (leads_staff) staff.key = content.key;
  }
  if (!bar.tempo) bar.tempo = from.tempo;
  if (bar.barline == Barline::single && offset + from.length >= bar.length) bar.barline = from.barline;
  bar.repeat_start = bar.repeat_start || from.repeat_start;
  bar.repeat_end = bar.repeat_end || from.repeat_end;
  for (const auto& [onset, clef] : content.clefs) {
    if (gives_clefs) staff.clefs.push_back({onset + offset, clef});
  }
  for (Direction& direction : content.directions) {
    direction.onset += offset;
    staff.directions.push_back(std::move(direction));
  }
  for (std::size_t layer = 0; layer < content.voices.size(); ++layer) {
    if (content.voices[layer].empty()) continue;
    if (offset == 0 || layer > 0 || staff.voices.empty() || staff.voices.back().back().end() > offset)
      staff.voices.emplace_back();
    for (Event& event : content.voices[layer]) {
      event.onset += offset;
      staff.voices.back().push_back(std::move(event));
    }
  }
}

// Where voices of their own share a staff, the first has its stems up and the last down.
void point_stems(std::vector<Voice>& voices) {
  for (Voice* voice : {&voices.front(), &voices.back()}) {
    for (Event& event : *voice) {
      if (!event.is_rest()) event.stem = voice == &voices.front() ? Stem::up : Stem::down;
    }
  }
}

}  // namespace

void lay_out(Score& score, std::vector<TuneVoice> voices, std::string_view layout) {
  const std::vector<Staff> staves = group(score, voices, layout);
  if (staves.empty()) score.parts.emplace_back();
  check_staff_count(count_of(staves));
  std::vector<std::size_t> next(voices.size());
  const auto next_of = [&](const TuneVoice* voice) -> std::size_t& { return next[voice - voices.data()]; };
  const auto has_more = [&](const TuneVoice& voice) { return next_of(&voice) < voice.bars.size(); };
  while (std::ranges::any_of(voices, has_more)) {
    Bar& bar = score.bars.emplace_back();
    check_bar_count(score.bars.size() * staves.size());
    bar.staves.resize(staves.size());
    bar.multi_rest = kMostBarRests;
    for (const TuneVoice& voice : voices) {
      if (!has_more(voice)) continue;
      bar.length = std::max(bar.length, voice.bars[next_of(&voice)].length);
      if (!voice.bars[next_of(&voice)].staves[0].voices.empty())
        bar.multi_rest = std::min(bar.multi_rest, voice.bars[next_of(&voice)].multi_rest);
    }
    if (bar.multi_rest == kMostBarRests) bar.multi_rest = 0;
    if (const TuneVoice* top = staves[0][0]; has_more(*top)) bar.new_system = top->bars[next_of(top)].new_system;
    for (std::size_t s = 0; s < staves.size(); ++s) {
      const auto with_clef = std::ranges::find(staves[s], true, &TuneVoice::has_clef);
      for (TuneVoice* voice : staves[s]) {
        // A voice may cut in two what is one bar in another.
        std::size_t& first = next_of(voice);
        std::size_t end = first;
        Fraction sum;
        while (end < voice->bars.size() && end < first + 8 && (end == first || (sum > 0 && sum < bar.length)))
          sum += voice->bars[end++].length;
        if (sum != bar.length) end = std::min(end, first + 1);
        for (Fraction offset; first < end; offset += voice->bars[first++].length) {
          Bar& from = voice->bars[first];
          take_bar(bar, bar.staves[s], from, offset, voice == staves[s][0],
                   with_clef != staves[s].end() && voice == *with_clef);
          if (offset == 0 || first + 1 == voice->bars.size()) continue;
          Bar& after = voice->bars[first + 1];
          if (!after.meter) after.meter = from.meter;
          if (!after.staves[0].key) after.staves[0].key = from.staves[0].key;
        }
      }
      check_voice_count(count_of(bar.staves[s].voices));
      if (staves[s].size() > 1 && bar.staves[s].voices.size() > 1) point_stems(bar.staves[s].voices);
    }
    if (bar.repeat_end) bar.barline = Barline::single;
  }
  if (score.bars.empty()) return;
  for (StaffBar& staff : score.bars[0].staves) {
    staff.key = staff.key.value_or(0);
    staff.clefs.insert(staff.clefs.begin(), {0, Clef()});
  }
}

}  // namespace primavista::abc
