// Ways through a score.
#pragma once

#include <algorithm>
#include <vector>

#include "base/numbers.h"
#include "primavista/score.h"

namespace primavista {

struct Place {
  int bar = 0;
  int staff = 0;
  int voice = 0;
  int index = 0;
};

// Calls visit(voice, place), bar by bar and staff by staff.
template <class AnyScore, class Visit>
void for_each_voice(AnyScore& score, const Visit& visit) {
  for (int bar = 0; bar < count_of(score.bars); ++bar) {
    for (int staff = 0; staff < count_of(score.bars[bar].staves); ++staff) {
      auto& voices = score.bars[bar].staves[staff].voices;
      for (int voice = 0; voice < count_of(voices); ++voice) visit(voices[voice], Place{bar, staff, voice, 0});
    }
  }
}

template <class AnyScore, class Visit>
void for_each_event(AnyScore& score, const Visit& visit) {
  for_each_voice(score, [&](auto& voice, Place place) {
    for (place.index = 0; place.index < count_of(voice); ++place.index) visit(voice[place.index], place);
  });
}

// Calls visit(event, place) in the order in which events sound, grace notes ahead of what they lead to.
template <class AnyScore, class Visit>
void for_each_event_in_time(AnyScore& score, const Visit& visit) {
  std::vector<Place> places;
  for_each_event(score, [&](const Event&, Place place) { places.push_back(place); });
  const auto at = [&](Place p) -> auto& { return score.bars[p.bar].staves[p.staff].voices[p.voice][p.index]; };
  std::ranges::stable_sort(places, {}, [&](Place p) { return std::tuple(p.bar, at(p).onset, !at(p).is_grace()); });
  for (const Place place : places) visit(at(place), place);
}

// The value in force at `onset`, given the one that the bar began with.
template <class T>
T in_force(T before, const std::vector<Change<T>>& changes, Fraction onset) {
  for (const Change<T>& change : changes) {
    if (change.onset <= onset) before = change.to;
  }
  return before;
}

// What a staff carries from one bar to the next.
struct StaffState {
  Clef clef;
  int key = 0;
  int octave_line = 0;

  void pass(const StaffBar& bar) {
    if (!bar.clefs.empty()) clef = bar.clefs.back().to;
    if (!bar.octave_lines.empty()) octave_line = bar.octave_lines.back().to;
    key = bar.key.value_or(key);
  }
};

}  // namespace primavista
