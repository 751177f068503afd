#include "formats/kern_table.h"

#include <utility>

#include "base/numbers.h"
#include "formats/kern_text.h"
#include "formats/kern_token.h"
#include "formats/text.h"
#include "score/normal_form.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

using Cell = std::pair<int, int>;

void stack(std::vector<KernLine::Row>& rows, Cell cell, std::string token) {
  const auto free = std::ranges::partition_point(rows, [&](const KernLine::Row& row) { return row.contains(cell); });
  (free == rows.end() ? rows.emplace_back() : *free)[cell] = std::move(token);
}

void enter_heads(KernLine& line, Cell cell, const Event& event) {
  for (int i = 0; i < count_of(event.notes); ++i) {
    if (event.notes[i].head == HeadShape::oval) continue;
    stack(line.comments, cell,
          concat("!LO:N:head=", kKernHeads[static_cast<std::size_t>(event.notes[i].head)],
                 event.notes.size() > 1 ? concat(":n=", i + 1) : ""));
  }
}

void enter_voice(KernTable& table, const Voice& voice, Cell cell, const KernSpines& spines, Fraction bar_length,
                 const char* gap) {
  Fraction now;
  const auto rest_until = [&](Fraction time) {
    if (time <= now) return;
    for (const NoteValue& rest : rests_for(time - now)) {
      table[{now, 0}].data[cell] = kern_duration(rest.length()) + gap;
      now += rest.length();
    }
  };
  bool cue = false, unnumbered = false;
  const auto set = [&](KernLine& line, bool& state, bool to, const char* on, const char* off) {
    if (std::exchange(state, to) != to) stack(line.switches, cell, to ? on : off);
  };
  const std::vector<Beams> beams = beams_over_rests(voice);
  for (int i = 0, main = 0; i < count_of(voice); ++i) {
    const Event& event = voice[i];
    rest_until(event.onset);
    for (main = std::max(main, i);
         main < count_of(voice) && voice[main].is_grace() && voice[main].onset == event.onset;)
      ++main;
    KernLine& line = table[{event.onset, i - main}];
    line.data[cell] = kern_token(event, beams[i]);
    if (!event.is_grace()) set(line, cue, event.cue, "*cue", "*Xcue");
    if (event.value.tuplet != Tuplet{} && event.tremolo_strokes == 0)
      set(line, unnumbered, !event.tuplet_shown, "*Xtuplet", "*tuplet");
    enter_heads(line, cell, event);
    for (const Syllable& syllable : event.lyrics) {
      if (!event.is_rest())
        line.data.try_emplace({cell.first, spines.voices + syllable.verse - 1}, kern_syllable(syllable));
    }
    now = event.end();
  }
  rest_until(bar_length);
  set(table[{bar_length, 1}], cue, false, "*cue", "*Xcue");
  set(table[{bar_length, 1}], unnumbered, false, "*Xtuplet", "*tuplet");
}

std::string dynamic_token(const Direction& direction, bool& growing) {
  using enum Direction::Kind;
  if (direction.kind == dynamic) return direction.text;
  if (direction.kind == hairpin_end) return growing ? "[" : "]";
  growing = direction.kind == crescendo;
  return growing ? "<" : ">";
}

// Chord symbols that share an onset get lines of their own ahead of it, and ahead of its grace notes.
void enter_chord(KernTable& table, const Direction& chord, Cell cell, int ahead) {
  constexpr int kBeforeGraces = -(1 << 28);
  KernLine& line = table[{chord.onset, ahead == 0 ? 0 : kBeforeGraces - ahead}];
  line.data[cell] = mxhm_token(chord.text);
  if (parse_mxhm(line.data[cell]) != chord.text) stack(line.comments, cell, "!LO:H:t=" + layout_value(chord.text));
}

void enter_directions(KernTable& table, std::vector<Direction> directions, int staff, KernSpines& spines,
                      const std::set<Fraction>& onsets, Fraction bar_length) {
  using enum Direction::Kind;
  std::erase_if(directions, [](const Direction& d) { return d.kind == pedal_down || d.kind == pedal_up; });
  const auto is_chord = [](const Direction& d) { return d.kind == chord_symbol && !mxhm_token(d.text).empty(); };
  std::map<Fraction, int> chords;
  for (Direction& direction : directions) {
    const bool at_barline = direction.onset >= bar_length && !is_kern_dynamic(direction) && !is_chord(direction);
    direction.onset = at_barline ? bar_length : *std::prev(onsets.upper_bound(std::max<Fraction>(0, direction.onset)));
    chords[direction.onset] += is_chord(direction);
  }
  order_directions(directions);
  for (const Direction& direction : directions) {
    KernLine& line = table[{direction.onset, direction.onset == bar_length}];
    if (is_kern_dynamic(direction)) {
      std::string& token = line.data[{staff, spines.voices + spines.verses}];
      token += (token.empty() ? "" : " ") + dynamic_token(direction, spines.growing);
    } else if (is_chord(direction)) {
      enter_chord(table, direction, {staff, spines.fields() - 1}, --chords[direction.onset]);
    } else {
      const std::string text = direction.kind == segno  ? "[segno]"
                               : direction.kind == coda ? "[coda]"
                                                        : layout_value(direction.text);
      // A comment belongs to the next note of its spine.
      int field = 0;
      while (field < spines.voices && !line.data.contains({staff, field})) ++field;
      const char* const lead = direction.kind == rehearsal ? "!LO:REH:t="
                               : direction.above           ? "!LO:TX:a:t="
                                                           : "!LO:TX:b:t=";
      if (!text.empty()) stack(line.comments, {staff, field % spines.voices}, lead + text);
    }
  }
}

}  // namespace

bool is_kern_dynamic(const Direction& direction) {
  using enum Direction::Kind;
  return (direction.kind == dynamic && is_dynamic(direction.text)) || direction.kind == crescendo ||
         direction.kind == diminuendo || direction.kind == hairpin_end;
}

KernTable kern_table(const Bar& bar, std::vector<KernSpines>& staves, bool reduced) {
  KernTable table;
  const Voice silence;
  for (int s = 0; s < count_of(staves); ++s) {
    const std::vector<Voice>& voices = bar.staves[s].voices;
    for (int v = 0; v < staves[s].voices; ++v)
      enter_voice(table, voices.empty() ? silence : voices[v], {s, v}, staves[s], bar.length,
                  reduced && voices.size() < 2 ? "r" : "ryy");
    if (bar.staves[s].repeats != 1) continue;
    stack(table[{0, 0}].switches, {s, 0}, "*rep");
    stack(table[{bar.length, 1}].switches, {s, 0}, "*Xrep");
  }
  if (bar.length == 0) return table;
  std::set<Fraction> onsets;
  for (const auto& [place, line] : table) {
    if (place.second == 0) onsets.insert(place.first);
  }
  if (bar.tempo) {
    KernLine& line = table.begin()->second;
    for (int s = 0; s < count_of(staves); ++s)
      stack(line.switches, {s, 0},
            concat("*MM", std::max(1, nearest(4 * bar.tempo->beat.value() * bar.tempo->per_minute))));
    if (const std::string text = kern_tempo(*bar.tempo); !text.empty())
      stack(line.comments, {0, 0}, "!LO:TX:a:t=" + text);
  }
  for (int s = 0; s < count_of(staves); ++s)
    enter_directions(table, bar.staves[s].directions, s, staves[s], onsets, bar.length);
  return table;
}

}  // namespace primavista
