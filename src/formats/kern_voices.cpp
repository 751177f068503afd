#include "formats/kern_voices.h"

#include <algorithm>
#include <span>
#include <utility>

#include "score/rhythm.h"

namespace primavista {
namespace {

// One L and one J with no part beams stand for all the beams that the notes can share.
void fill_lazy_beams(std::span<Event> group, const std::set<Fraction>& hooks) {
  const bool grace = group[0].is_grace();
  const auto is_spelled = [&](const Event& e) {
    return e.is_grace() == grace && (e.beams_to_next > 1 || (!grace && hooks.contains(e.onset)));
  };
  if (std::ranges::any_of(group, is_spelled)) return;
  for (Event& event : group) {
    if (event.is_grace() == grace && event.beams_to_next > 0) event.beams_to_next = kShortestValue;
  }
}

// Calls visit() with each run of events that beams join, among grace notes or among the others.
template <class Visit>
void for_each_beam(Voice& voice, bool grace, const Visit& visit) {
  for (auto first = voice.begin(); first != voice.end(); ++first) {
    if (first->is_grace() != grace || first->beams_to_next == 0) continue;
    const auto last = std::find_if(first, std::prev(voice.end()), [&](const Event& e) {
      return e.is_grace() == grace ? e.beams_to_next == 0 : grace;
    });
    visit(std::span(first, last + 1));
    first = last;
  }
}

// One beam of a repeated note is printed as that note with strokes, and one of two notes in turn as a pair. The notes
// that are taken up are left with no length.
void contract_tremolo(std::span<Event> group) {
  const auto same = [&](std::size_t a, std::size_t b) {
    return std::ranges::equal(group[a].notes, group[b].notes, {}, &Note::pitch, &Note::pitch);
  };
  const std::size_t kept = group.size() < 2 || same(0, 1) ? 1 : 2;
  for (std::size_t i = 0; i < group.size(); ++i) {
    const Event& event = group[i];
    if (event.tremolo_strokes != kUnderTremolo || event.is_rest() || event.length != group[0].length ||
        !same(i, i % kept))
      return;
  }
  const Fraction onset = group[0].onset, total = group[0].length * static_cast<std::int64_t>(group.size());
  const NoteValue value = value_for(total);
  const int strokes = group[0].value.flags() - value.flags();
  if (group.size() <= kept || strokes < 1 || (kept == 2 && value.tuplet != Tuplet{}) ||
      group.back().end() != onset + total)
    return;
  for (std::size_t i = 0; i < group.size(); ++i) {
    Event& event = group[i];
    Event& keeper = group[std::min(i, kept - 1)];
    event.beams_to_next = 0;
    event.length = i < kept ? total / static_cast<std::int64_t>(kept) : 0;
    event.onset = onset + event.length * static_cast<std::int64_t>(i);
    event.value = {value.halvings, value.dots, kept == 2 ? kTremoloPair : value.tuplet};
    event.tremolo_strokes = strokes;
    if (i >= kept) keeper.slur_stops.insert(keeper.slur_stops.end(), event.slur_stops.begin(), event.slur_stops.end());
  }
}

}  // namespace

void settle_kern_voice(Voice& voice, const std::set<Fraction>& hooks) {
  for_each_beam(voice, false, contract_tremolo);
  std::erase_if(voice, [](const Event& event) { return event.length == 0 && !event.is_grace(); });
  for (Event& event : voice) event.tremolo_strokes = std::max(0, event.tremolo_strokes);
  for (const bool grace : {false, true})
    for_each_beam(voice, grace, [&](std::span<Event> group) { fill_lazy_beams(group, hooks); });
  settle_beams_over_rests(voice);
}

bool has_same_notes(const StaffBar& a, const StaffBar& b) {
  const auto notes_of = [](const StaffBar& staff) {
    std::set<std::tuple<Fraction, Fraction, Pitch>> notes;
    for (const Voice& voice : staff.voices) {
      for (const Event& event : voice) {
        for (const Note& note : event.notes) notes.emplace(event.onset, event.length, note.pitch);
      }
    }
    return notes;
  };
  return notes_of(a) == notes_of(b);
}

void name_lone_hairpins(Score& score) {
  using enum Direction::Kind;
  for (int staff = 0; staff < score.staff_count(); ++staff) {
    Direction* open = nullptr;
    const auto name = [](Direction* lone) {
      if (lone) *lone = {lone->onset, words, lone->kind == crescendo ? "cresc." : "dim."};
    };
    for (Bar& bar : score.bars) {
      for (Direction& direction : bar.staves[staff].directions) {
        if (direction.kind == crescendo || direction.kind == diminuendo) name(std::exchange(open, &direction));
        if (direction.kind == hairpin_end) open = nullptr;
      }
    }
    name(open);
  }
}

}  // namespace primavista
