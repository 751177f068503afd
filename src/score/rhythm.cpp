#include "score/rhythm.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/numbers.h"

namespace primavista {
namespace {

bool is_power_of_two(std::int64_t n) { return std::has_single_bit(static_cast<std::uint64_t>(n)); }

// The next note that a beam from voice[index] would reach, or -1.
int beam_neighbour(const Voice& voice, int index, int direction) {
  const bool grace = voice[index].is_grace();
  for (int i = index + direction; i >= 0 && i < count_of(voice); i += direction) {
    if (grace && !voice[i].is_grace()) break;
    if (voice[i].is_grace() == grace && !voice[i].is_rest()) return i;
  }
  return -1;
}

}  // namespace

int odd_part(std::int64_t number) {
  return static_cast<int>(number >> std::countr_zero(static_cast<std::uint64_t>(number)));
}

NoteValue undotted_value_for(Fraction length) {
  NoteValue value{kLongestValue};
  while (value.halvings < kShortestValue && NoteValue{value.halvings + 1}.length() >= length) ++value.halvings;
  const Fraction ratio = value.length() / length;
  value.tuplet = {static_cast<int>(ratio.numerator()), static_cast<int>(ratio.denominator())};
  return value;
}

NoteValue value_for(Fraction length) {
  for (int dots = 0; dots <= kMostDots; ++dots) {
    NoteValue value = undotted_value_for(length / NoteValue{0, dots}.length());
    value.dots = dots;
    if (value.tuplet == Tuplet{}) return value;
  }
  return undotted_value_for(length);
}

std::vector<NoteValue> rests_for(Fraction length) {
  const int odd = odd_part(length.denominator());
  const Tuplet tuplet = {odd, static_cast<int>(std::bit_floor(static_cast<unsigned>(odd)))};
  std::vector<NoteValue> rests;
  for (NoteValue value{kLongestValue, 0, tuplet}; value.halvings <= kShortestValue && length > 0; ++value.halvings) {
    for (; value.length() <= length; length = length - value.length()) rests.push_back(value);
  }
  if (length > 0) rests.push_back(undotted_value_for(length));
  if (rests.size() == 1 && odd > 1 && rests[0].halvings < kShortestValue) {
    ++rests[0].halvings;
    rests.push_back(rests[0]);
  }
  return rests;
}

void append_tied(Voice& voice, Event event, Fraction written) {
  const Tuplet tuplet = event.value.tuplet;
  const Fraction end = event.end();
  for (bool last = false; !last;) {
    NoteValue value = value_for(written);
    last = value.tuplet == Tuplet{} || !is_power_of_two(written.denominator()) ||
           written.denominator() > 1 << kShortestValue;
    if (!last) value = rests_for(std::min<Fraction>(written, 8))[0];
    written = written - value.length();
    if (value.tuplet == Tuplet{} || tuplet == Tuplet{}) {
      if (tuplet != Tuplet{}) value.tuplet = tuplet;
    } else {
      value = undotted_value_for(end - event.onset);
    }
    event.value = value;
    event.length = value.length();
    if (last) break;
    Event& piece = voice.emplace_back(event);
    piece.tuplet_stop = false;
    piece.slur_stops.clear();
    for (Note& note : piece.notes) note.tie_start = true;
    for (Note& note : event.notes) {
      note.tie_stop = true;
      note.accidental = Accidental::none;
    }
    event.onset = piece.end();
    event.tuplet_start = false;
    event.marks.reset();
    event.other_marks.clear();
    event.slur_starts.clear();
    event.lyrics.clear();
  }
  voice.push_back(std::move(event));
}

Event bar_rest(Fraction length) {
  Event rest;
  rest.length = length;
  rest.value = {0};
  rest.bar_rest = true;
  return rest;
}

Voice& add_event(StaffBar& bar, Event event, int wanted_voice) {
  for (int index = wanted_voice;; ++index) {
    if (index >= count_of(bar.voices)) bar.voices.resize(index + 1);
    Voice& voice = bar.voices[index];
    if (voice.empty() || voice.back().end() <= event.onset) {
      voice.push_back(std::move(event));
      return voice;
    }
  }
}

void group_tuplets(Voice& voice) {
  Event* open = nullptr;  // The latest event of a group that is not yet full.
  Fraction written, shortest;
  for (Event& event : voice) {
    event.tuplet_start = event.tuplet_stop = false;
    if (event.is_grace()) continue;
    const Tuplet tuplet = event.value.tuplet;
    if (open && (tuplet != open->value.tuplet || event.onset != open->end())) {
      open->tuplet_stop = true;
      open = nullptr;
    }
    if (tuplet == Tuplet{}) continue;
    const Fraction plain = NoteValue{event.value.halvings}.length();
    event.tuplet_start = !open;
    written = (open ? written : Fraction()) + NoteValue{event.value.halvings, event.value.dots}.length();
    shortest = open ? std::min(shortest, plain) : plain;
    const Fraction unit = written / tuplet.actual;
    event.tuplet_stop = unit >= shortest && is_power_of_two(unit.denominator());
    open = event.tuplet_stop ? nullptr : &event;
  }
  if (open) open->tuplet_stop = true;
}

void trim_beams(Voice& voice) {
  for (int i = 0; i < count_of(voice); ++i) {
    Event& event = voice[i];
    if (event.is_rest()) continue;
    const int next = beam_neighbour(voice, i, 1);
    const int most = next < 0 ? 0 : std::min(event.value.flags(), voice[next].value.flags());
    event.beams_to_next = std::clamp(event.beams_to_next, 0, most);
  }
  for (const int sign : {-1, 1}) {
    int reach = 0;  // The beams that could come from the note on this side.
    for (int k = 0; k < count_of(voice); ++k) {
      Event& event = voice[sign < 0 ? k : count_of(voice) - 1 - k];
      if (event.is_grace()) continue;
      const int wanted = sign * event.beams_to_next;
      if (event.is_rest() && wanted > 0) event.beams_to_next = sign * std::min({wanted, reach, event.value.flags()});
      reach = event.is_rest() ? wanted > 0 && event.beams_to_next != 0 ? event.value.flags() : 0 : event.value.flags();
    }
  }
}

void settle_beams_over_rests(Voice& voice) {
  Event* note = nullptr;      // The last of the open beam.
  std::vector<Event*> rests;  // Since that note.
  int open = 0;
  const auto close = [&] {
    int reaching = note ? std::exchange(note->beams_to_next, 0) : 0;
    for (Event* rest : rests) reaching = std::exchange(rest->beams_to_next, note ? -reaching : 0);
    note = nullptr;
    rests.clear();
  };
  for (Event& event : voice) {
    if (event.is_grace()) continue;
    if (open == 0) close();
    if (event.beams_to_next < 0) event.beams_to_next = note ? open : 0;
    open = event.beams_to_next;
    if (event.is_rest()) {
      rests.push_back(&event);
      continue;
    }
    for (Event* rest : rests) {
      if (note) note->beams_to_next = std::min(note->beams_to_next, std::exchange(rest->beams_to_next, 0));
    }
    note = &event;
    rests.clear();
  }
  close();
}

std::vector<Beams> beams_over_rests(const Voice& voice) {
  Voice as_notes;
  if (std::ranges::any_of(voice, [](const Event& event) { return event.is_rest() && event.beams_to_next != 0; })) {
    as_notes = voice;
    Event* before = nullptr;
    for (Event& event : as_notes) {
      if (event.is_grace() || (event.is_rest() && event.beams_to_next == 0)) continue;
      if (event.is_rest()) event.notes.emplace_back();
      if (before && event.beams_to_next < 0) before->beams_to_next = -event.beams_to_next;
      before = &event;
    }
    trim_beams(as_notes);
  }
  std::vector<Beams> beams(voice.size());
  for (int i = 0; i < count_of(voice); ++i) beams[i] = beams_at(as_notes.empty() ? voice : as_notes, i);
  return beams;
}

void beam_by_beat(Voice& voice, Fraction beat) {
  const auto beat_of = [&](const Event& event) {
    const Fraction beats = event.onset / beat;
    return beats.numerator() / beats.denominator();
  };
  for (int i = 0; i < count_of(voice); ++i) {
    const int next = beam_neighbour(voice, i, 1);
    const bool joined = next >= 0 && voice[next].onset == voice[i].end() && beat_of(voice[next]) == beat_of(voice[i]);
    voice[i].beams_to_next = joined && !voice[i].is_rest() ? kShortestValue : 0;
  }
  trim_beams(voice);
}

Beams beams_at(const Voice& voice, int index) {
  const Event& event = voice[index];
  if (event.is_rest()) return {};
  const int previous = beam_neighbour(voice, index, -1);
  Beams beams{previous < 0 ? 0 : voice[previous].beams_to_next, event.beams_to_next};
  if (beams.before == 0 && beams.after == 0) return {};
  beams.hooks = std::max(0, event.value.flags() - std::max(beams.before, beams.after));
  // A part beam points to the dotted note that it completes.
  beams.hooks_forward = beams.after > beams.before || (beams.after == beams.before && voice[previous].value.dots == 0);
  return beams;
}

}  // namespace primavista
