#include "score/accidentals.h"

#include <array>
#include <map>

#include "score/walk.h"

namespace primavista {
namespace {

// Calls settle(note, alteration it would have with no accidental), in the order of reading.
template <class Settle>
void for_each_note_in_context(Score& score, const Settle& settle) {
  using StaffAndDegree = std::pair<int, int>;
  std::vector<int> keys(score.staff_count());
  std::map<StaffAndDegree, int> in_bar, tied;
  int bar = -1;
  for_each_event_in_time(score, [&](Event& event, Place place) {
    for (; bar < place.bar; ++bar) {
      in_bar.clear();
      for (int s = 0; s < count_of(keys); ++s) keys[s] = score.bars[bar + 1].staves[s].key.value_or(keys[s]);
    }
    for (Note& note : event.notes) {
      const int staff = std::clamp(place.staff + note.staff_shift, 0, count_of(keys) - 1);
      const StaffAndDegree printed = {staff, note.pitch.degree}, own = {place.staff, note.pitch.degree};
      const bool held = note.tie_stop && tied.contains(own);
      const int by_rule = in_bar.contains(printed) ? in_bar[printed] : key_alter(keys[staff], note.pitch.step());
      settle(note, held ? tied[own] : by_rule);
      if (note.accidental != Accidental::none && !event.hidden) in_bar[printed] = note.pitch.alter;
      if (note.tie_start) tied[own] = note.pitch.alter;
    }
  });
}

}  // namespace

int key_alter(int key, int step) {
  constexpr std::array kRankAmongSharps = {1, 3, 5, 0, 2, 4, 6};
  const int rank = kRankAmongSharps[step];
  return key > rank ? 1 : -key > 6 - rank ? -1 : 0;
}

Accidental accidental_for(int alter) {
  using enum Accidental;
  return std::array{double_flat, flat, natural, sharp, double_sharp}[std::clamp(alter, -2, 2) + 2];
}

Pitch respelled(Pitch pitch, int most) {
  for (const int midi = pitch.midi(); std::abs(pitch.alter) > most; pitch.alter += midi - pitch.midi()) {
    pitch.degree += pitch.alter > 0 ? 1 : -1;
  }
  return pitch;
}

void print_accidentals(Score& score) {
  for_each_note_in_context(score, [](Note& note, int implied) {
    if (note.pitch.alter != implied || note.accidental != Accidental::none) {
      note.accidental = accidental_for(note.pitch.alter);
    }
  });
}

void sound_accidentals(Score& score) {
  for_each_note_in_context(score, [](Note& note, int implied) {
    note.pitch.alter = std::array{implied, 1, -1, 0, 2, -2}[static_cast<std::size_t>(note.accidental)];
  });
}

void keep_courtesy_accidentals(Score& score) {
  std::vector<Note*> needed;
  for_each_note_in_context(score, [&](Note& note, int implied) {
    if (note.pitch.alter != implied) needed.push_back(&note);
  });
  for (Note* note : needed) note->accidental = Accidental::none;
}

}  // namespace primavista
