#include "score/normal_form.h"

#include <map>
#include <set>
#include <utility>

#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

// Voices whose stems point up come first; pitch settles the rest. A voice of rests alone keeps away from
// the stems of the others.
void order_voices(std::vector<Voice>& voices) {
  std::erase_if(voices, [](const Voice& voice) { return voice.empty(); });
  const auto height = [](const Voice& voice) {
    int up = 0, degrees = 0, notes = 0;
    for (const Event& event : voice) {
      if (!event.is_grace() && !event.is_rest()) up += (event.stem == Stem::up) - (event.stem == Stem::down);
      for (const Note& note : event.notes) degrees += note.pitch.degree;
      notes += count_of(event.notes);
    }
    return std::pair((up > 0) - (up < 0), static_cast<double>(degrees) / std::max(notes, 1));
  };
  const auto comes_first = [](const Event& a, const Event& b) {
    const auto signs = [](const Event& e) {
      return std::tuple(e.onset, e.length, e.marks.to_ulong(), e.slur_starts.size(), e.slur_stops.size(), e.hidden,
                        e.cue);
    };
    const auto sound = [](const Note& note) {
      return std::tuple(note.pitch, note.tie_start, note.tie_stop, note.accidental);
    };
    return signs(a) != signs(b) ? signs(a) < signs(b)
                                : std::ranges::lexicographical_compare(b.notes, a.notes, {}, sound, sound);
  };
  std::ranges::stable_sort(voices, [&](const Voice& a, const Voice& b) {
    return height(a) != height(b) ? height(a) > height(b) : std::ranges::lexicographical_compare(a, b, comes_first);
  });
}

void order_signs(Event& event) {
  std::ranges::stable_sort(event.notes, {},
                           [](const Note& note) { return std::tuple(note.pitch, note.tie_start, note.tie_stop); });
  std::ranges::stable_sort(event.lyrics, {}, &Syllable::verse);
  std::ranges::sort(event.other_marks);
  if (event.has(Mark::up_bow)) event.marks.reset(static_cast<std::size_t>(Mark::down_bow));
}

bool tuplets_are_paired(const Voice& voice) {
  bool open = false;
  for (const Event& event : voice) {
    if (event.is_grace()) continue;
    if (event.tuplet_start && open) return false;
    open = open || event.tuplet_start;
    if (open != (event.value.tuplet != Tuplet{}) || (event.tuplet_stop && !open)) return false;
    open = open && !event.tuplet_stop;
  }
  return !open;
}

// MuseScore calls a bar corrupt for a tuplet of one note, such as half of a tremolo.
void unwrap_lone_tuplet(Event& event) {
  if (!event.tuplet_start || !event.tuplet_stop || event.is_grace() || value_for(event.length).tuplet != Tuplet{})
    return;
  event.value = value_for(event.length);
  event.tuplet_start = event.tuplet_stop = false;
}

template <class T>
void settle_changes(Score& score, int staff, std::vector<Change<T>> StaffBar::* member, std::optional<T> current) {
  std::map<Fraction, T> carried;
  for (Bar& bar : score.bars) {
    std::vector<Change<T>>& changes = bar.staves[staff].*member;
    std::map<Fraction, T> latest = std::exchange(carried, {});
    for (const Change<T>& change : changes) latest[change.onset] = change.to;
    changes.clear();
    for (const auto& [onset, to] : latest) {
      if (onset >= bar.length && onset > 0) {
        carried[0] = to;
      } else if (to != current) {
        changes.push_back({onset, to});
        current = to;
      }
    }
  }
}

void drop_loose_slurs(Score& score) {
  std::set<int> started, whole;
  for_each_event_in_time(score, [&](const Event& event, Place) {
    for (const int slur : event.slur_stops) {
      if (started.contains(slur)) whole.insert(slur);
    }
    started.insert(event.slur_starts.begin(), event.slur_starts.end());
  });
  for_each_event(score, [&](Event& event, Place) {
    const auto loose = [&](int slur) { return !whole.contains(slur); };
    std::erase_if(event.slur_starts, loose);
    std::erase_if(event.slur_stops, loose);
  });
}

void drop_loose_hairpins(Score& score, int staff) {
  using enum Direction::Kind;
  Direction* open = nullptr;
  const auto drop = [](Direction* direction) {
    if (direction) *direction = {};
  };
  for (Bar& bar : score.bars) {
    std::ranges::stable_sort(bar.staves[staff].directions, {}, &Direction::onset);
    for (Direction& direction : bar.staves[staff].directions) {
      if (direction.kind == crescendo || direction.kind == diminuendo) {
        drop(std::exchange(open, &direction));
      } else if (direction.kind == hairpin_end && !std::exchange(open, nullptr)) {
        drop(&direction);
      }
    }
  }
  drop(open);
  for (Bar& bar : score.bars) {
    std::erase_if(bar.staves[staff].directions, [](const Direction& d) { return d.kind == words && d.text.empty(); });
  }
}

}  // namespace

void order_directions(std::vector<Direction>& directions) {
  using enum Direction::Kind;
  std::ranges::stable_sort(directions, {}, &Direction::onset);
  std::vector<std::pair<std::tuple<Fraction, int, bool>, Direction>> ranked;
  std::optional<Fraction> last_start;
  for (Direction& direction : directions) {
    const Direction::Kind kind = direction.kind;
    if (kind == crescendo || kind == diminuendo) last_start = direction.onset;
    const Direction::Kind family = kind == diminuendo || kind == hairpin_end ? crescendo
                                   : kind == pedal_up                        ? pedal_down
                                                                             : kind;
    const bool first = kind == rehearsal || (kind == hairpin_end && last_start != direction.onset);
    const std::tuple rank(direction.onset,
                          first                  ? -static_cast<int>(kind)
                          : kind == chord_symbol ? -1
                                                 : static_cast<int>(family),
                          kind == words && !direction.above);
    ranked.emplace_back(rank, std::move(direction));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::ranges::transform(ranked, directions.begin(), [](auto& entry) { return std::move(entry.second); });
}

void reduce(Score& score) {
  score = {"", "", std::move(score.parts), std::move(score.bars), std::move(score.left_out)};
  for (Part& part : score.parts) part = {"", part.staves};
  for (Bar& bar : score.bars) {
    bar.ending = 0;
    bar.further_endings.clear();
    bar.tempo.reset();
    bar.new_system = bar.new_page = bar.doubtful = false;
    if (bar.barline == Barline::final && &bar != &score.bars.back()) bar.barline = Barline::single;
    for (StaffBar& staff : bar.staves) {
      staff.directions.clear();
      staff.repeats = 0;
    }
  }
  for_each_event(score, [](Event& event, Place) {
    using enum Mark;
    for (const Mark mark : {staccato, accent, marcato, tenuto, turn, inverted_turn, roll})
      event.marks.reset(static_cast<std::size_t>(mark));
    if (event.is_rest()) event.marks.reset();
    event.stem = Stem::automatic;
    event.cue = event.hidden = false;
    event.tuplet_shown = true;
    event.tremolo_strokes = 0;
    event.lyrics.clear();
    event.other_marks.clear();
    for (std::vector<int>* ends : {&event.slur_starts, &event.slur_stops})
      ends->resize(std::min<std::size_t>(ends->size(), event.is_rest() ? 0 : 2));
    for (Note& note : event.notes)
      note = {note.pitch, note.accidental == Accidental::natural ? note.accidental : Accidental::none, note.tie_start,
              note.tie_stop};
  });
  normalize(score);
}

void normalize(Score& score) {
  for_each_event(score, [](Event& event, Place) { order_signs(event); });
  for (Bar& bar : score.bars) {
    for (StaffBar& staff : bar.staves) order_voices(staff.voices);
  }
  std::vector<std::pair<int, int>> part_spans;
  for (const Part& part : score.parts)
    part_spans.insert(part_spans.end(), part.staves, {count_of(part_spans), count_of(part_spans) + part.staves - 1});
  for_each_voice(score, [&](Voice& voice, Place place) {
    const auto [top, bottom] = part_spans[place.staff];
    for (Event& event : voice) {
      for (Note& note : event.notes)
        note.staff_shift = std::clamp(place.staff + note.staff_shift, top, bottom) - place.staff;
    }
    score.bars[place.bar].length = std::max(score.bars[place.bar].length, voice.back().end());
    if (!tuplets_are_paired(voice)) group_tuplets(voice);
    std::ranges::for_each(voice, unwrap_lone_tuplet);
    trim_beams(voice);
  });
  drop_loose_slurs(score);
  for (int staff = 0; staff < score.staff_count(); ++staff) {
    settle_changes<Clef>(score, staff, &StaffBar::clefs, std::nullopt);
    settle_changes<int>(score, staff, &StaffBar::octave_lines, 0);
    drop_loose_hairpins(score, staff);
    for (Bar& bar : score.bars) order_directions(bar.staves[staff].directions);
  }
}

void drop_loose_ties(Score& score) {
  std::map<std::tuple<int, int, int, Fraction>, Note*> awaited;  // By staff, MIDI number, bar and onset.
  for_each_event_in_time(score, [&](Event& event, Place place) {
    for (Note& note : event.notes) {
      const auto start = awaited.find({place.staff, note.pitch.midi(), place.bar, event.onset});
      note.tie_stop = note.tie_stop && start != awaited.end();
      if (note.tie_stop) {
        start->second->tie_start = true;
        awaited.erase(start);
      }
      if (!std::exchange(note.tie_start, false)) continue;
      const bool crosses = event.end() >= score.bars[place.bar].length;
      awaited[{place.staff, note.pitch.midi(), place.bar + crosses, crosses ? Fraction() : event.end()}] = &note;
    }
  });
}

Score excerpt(const Score& score, int first, int count) {
  Score result{score.title, score.composer, score.parts, {}};
  result.bars.assign(score.bars.begin() + first, score.bars.begin() + std::min(first + count, count_of(score.bars)));
  if (result.bars.empty()) return result;
  Bar& opening = result.bars.front();
  opening.new_system = opening.new_page = false;
  for (int bar = first - 1; bar >= 0 && !opening.meter; --bar) opening.meter = score.bars[bar].meter;
  for (int s = 0; s < score.staff_count(); ++s) {
    StaffState state;
    for (int bar = 0; bar < first; ++bar) state.pass(score.bars[bar].staves[s]);
    StaffBar& staff = opening.staves[s];
    staff.clefs.insert(staff.clefs.begin(), {0, state.clef});
    staff.octave_lines.insert(staff.octave_lines.begin(), {0, state.octave_line});
    staff.key = staff.key.value_or(state.key);
  }
  normalize(result);
  drop_loose_ties(result);
  return result;
}

}  // namespace primavista
