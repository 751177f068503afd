#include "engrave/augment.h"

#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "score/walk.h"
#include "symbols/vocabulary.h"

namespace primavista {
namespace {

void keep_staves(Score& score, int first, int count) {
  std::vector<Part> parts;
  int start = 0;
  for (const Part& part : score.parts) {
    const int kept = std::min(start + part.staves, first + count) - std::max(start, first);
    if (kept > 0) parts.push_back({"", kept});
    start += part.staves;
  }
  score.parts = parts;
  for (Bar& bar : score.bars) bar.staves = {bar.staves.begin() + first, bar.staves.begin() + first + count};
}

void choose_staves(Score& score, Random& random) {
  const int staves = score.staff_count();
  if (random.chance(score.parts.size() > 1 ? 0.3 : 0.06)) return keep_staves(score, random.below(staves), 1);
  if (score.parts.back().staves == 2 && random.chance(0.5)) return keep_staves(score, staves - 2, 2);
  const int count = std::min(staves, random.pick({2, 3, 4, 4}));
  keep_staves(score, random.below(staves - count + 1), count);
  // Ensemble music on a keyboard's braced staves, whose barlines run through.
  if (random.chance(count == 2 ? 0.8 : count == 4 ? 0.6 : 0)) score.parts = {{"", count}};
}

// From `first_bar` on, a staff keeps the look of its notes under another clef, to the nearest octave.
void replace_clef(Score& score, int staff, int first_bar, Fraction onset, Clef clef) {
  StaffState state;
  for (int b = 0; b < count_of(score.bars); ++b) {
    StaffBar& bar = score.bars[b].staves[staff];
    for (Voice& voice : bar.voices) {
      for (Event& event : voice) {
        if (std::pair(b, event.onset) < std::pair(first_bar, onset)) continue;
        const int degrees =
            clef.middle_line_degree() - in_force(state.clef, bar.clefs, event.onset).middle_line_degree();
        for (Note& note : event.notes) {
          if (note.staff_shift == 0) note.pitch.degree += 7 * nearest(degrees / 7.0);
        }
      }
    }
    state.pass(bar);
    std::erase_if(bar.clefs,
                  [&](const Change<Clef>& c) { return std::pair(b, c.onset) >= std::pair(first_bar, onset); });
    if (b == first_bar) bar.clefs.push_back({onset, clef});
  }
}

void vary_clefs(Score& score, Random& random) {
  for (int staff = 0; staff < score.staff_count(); ++staff) {
    if (random.chance(score.staff_count() == 2 ? 0.03 : 0.14)) replace_clef(score, staff, 0, 0, random.pick(kClefs));
    for (int bar = 0; bar < count_of(score.bars); ++bar) {
      const std::vector<Voice>& voices = score.bars[bar].staves[staff].voices;
      if (voices.size() != 1 || !random.chance(0.035)) continue;
      replace_clef(score, staff, bar, random.pick(voices[0]).onset, kClefs[random.pick({0, 0, 0, 1, 1, 1, 2, 3})]);
    }
  }
}

void stretch_time(Score& score, Fraction factor) {
  for (Bar& bar : score.bars) {
    bar.length = bar.length * factor;
    for (StaffBar& staff : bar.staves) {
      for (auto& change : staff.clefs) change.onset = change.onset * factor;
      for (auto& change : staff.octave_lines) change.onset = change.onset * factor;
      for (Direction& direction : staff.directions) direction.onset = direction.onset * factor;
    }
  }
  for_each_event(score, [&](Event& event, Place) {
    event.onset = event.onset * factor;
    event.length = event.length * factor;
  });
}

// Halves every value, or doubles it if `halvings` is -1.
void scale_values(Score& score, int halvings, Random& random) {
  bool possible = true;
  for_each_event(score, [&](const Event& event, Place) {
    const int result = event.value.halvings + halvings;
    possible = possible && result >= -1 && result <= 6 && event.tremolo_strokes == 0;
  });
  if (!possible) return;
  stretch_time(score, halvings > 0 ? Fraction(1, 2) : Fraction(2));
  const bool wide_beams = random.chance(0.3);
  Fraction beat = {1, 4};
  for (Bar& bar : score.bars) {
    if (bar.meter) {
      bar.meter = Meter{bar.meter->beats, std::max(1, halvings > 0 ? bar.meter->unit * 2 : bar.meter->unit / 2)};
      beat = Fraction(bar.meter->beats % 3 == 0 ? 3 : wide_beams ? 4 : 2, bar.meter->unit);
    }
    for (StaffBar& staff : bar.staves) {
      for (Voice& voice : staff.voices) {
        const bool beamed = std::ranges::any_of(voice, [](const Event& event) { return event.beams_to_next > 0; });
        for (Event& event : voice) {
          if (event.bar_rest || event.is_grace()) continue;
          event.value.halvings += halvings;
          if (event.beams_to_next > 0) event.beams_to_next += halvings;
        }
        if (halvings > 0 && (!beamed || random.chance(0.4))) beam_by_beat(voice, beat);
      }
    }
  }
}

// Rewrites compound time as simple time: 6/8 becomes 2/4, with triplets wherever a beat is divided.
void make_triplets(Score& score) {
  const Meter meter = score.bars[0].meter.value_or(Meter());
  const bool changes =
      std::any_of(score.bars.begin() + 1, score.bars.end(), [](const Bar& bar) { return bar.meter.has_value(); });
  bool possible = meter.beats % 3 == 0 && meter.beats > 3 && meter.unit > 1 && !changes;
  for_each_event(score, [&](const Event& event, Place) { possible = possible && event.value.tuplet == Tuplet{}; });
  if (!possible) return;
  stretch_time(score, {2, 3});
  score.bars[0].meter = Meter{meter.beats / 3, meter.unit / 2};
  for_each_voice(score, [&](Voice& voice, Place) {
    for (Event& event : voice) {
      if (event.bar_rest || event.is_grace()) continue;
      const bool whole_beats = event.value.dots == 1 && event.length >= Fraction(2, meter.unit);
      event.value =
          whole_beats ? NoteValue{event.value.halvings} : NoteValue{event.value.halvings, event.value.dots, {3, 2}};
    }
    group_tuplets(voice);
  });
}

void free_stems(Score& score) {
  for (Bar& bar : score.bars) {
    for (StaffBar& staff : bar.staves) {
      if (staff.voices.size() != 1) continue;
      const auto crosses = [](const Event& event) { return !event.is_rest() && event.notes[0].staff_shift != 0; };
      if (std::ranges::any_of(staff.voices[0], crosses)) continue;
      for (Event& event : staff.voices[0]) event.stem = Stem::automatic;
    }
  }
}

// These are added later, where their labels are known.
void drop_unlabelled(Score& score) {
  for (Part& part : score.parts) part.transposition = 0;
  for (Bar& bar : score.bars) {
    bar.multi_rest = 0;
    bar.tempo.reset();
    for (StaffBar& staff : bar.staves) {
      staff.repeats = 0;
      std::erase_if(staff.directions, [](const Direction& d) { return d.kind == Direction::Kind::chord_symbol; });
    }
  }
  for_each_event(score, [](Event& event, Place) {
    event.marks.reset(static_cast<std::size_t>(Mark::roll));
    event.other_marks.clear();
  });
}

int note_count(const Bar& bar) {
  int most = 0;
  for (const StaffBar& staff : bar.staves) {
    for (const Voice& voice : staff.voices) most = std::max(most, count_of(voice));
  }
  return most;
}

// As many bars as take about `width` notes' room.
Score cut(const Score& score, int first, int width) {
  int count = 0;
  for (; width > 0 && first + count < count_of(score.bars); ++count) width -= 2 + note_count(score.bars[first + count]);
  return excerpt(score, first, count);
}

}  // namespace

void transpose(Score& score, int first_bar, int fifths, int degrees) {
  const int semitones = 7 * fifths + 12 * (degrees - 4 * fifths) / 7;
  for_each_event(score, [&](Event& event, Place place) {
    if (place.bar < first_bar) return;
    for (Note& note : event.notes) {
      const int midi = note.pitch.midi() + semitones;
      note.pitch = {note.pitch.degree + degrees, 0};
      note.pitch.alter = std::clamp(midi - note.pitch.midi(), -2, 2);
    }
  });
  for (int s = 0; s < score.staff_count(); ++s) {
    int key = 0;
    for (int b = 0; b < count_of(score.bars); ++b) {
      std::optional<int>& change = score.bars[b].staves[s].key;
      key = change.value_or(key);
      if (b == first_bar || (b > first_bar && change)) change = std::clamp(key + fifths, -7, 7);
    }
  }
}

void change_key(Score& score, int first_bar, Random& random) {
  int key = 0;
  for (int b = 0; b <= first_bar; ++b) key = score.bars[b].staves[0].key.value_or(key);
  const int fifths = (random.chance(0.75) ? random.between(-4, 4) : random.between(-7, 7)) - key;
  const int up = ((4 * fifths) % 7 + 7) % 7;
  if (fifths != 0) transpose(score, first_bar, fifths, up + random.between(-1, 1) > 3 ? up - 7 : up);
}

Score page_of_music(const Score& score, Random& random) {
  const int staves = std::min(score.staff_count(), 4);
  Score result = cut(score, staves == 1 ? 0 : random.below(std::max(1, count_of(score.bars) - 3)), 240 / staves);
  if (score.staff_count() > staves) keep_staves(result, 0, staves);
  result = {"", "", std::move(result.parts), std::move(result.bars)};
  for (Part& part : result.parts) part = {"", part.staves};
  drop_unlabelled(result);
  for_each_event(result, [](Event& event, Place) { event.lyrics.clear(); });
  for (Bar& bar : result.bars) {
    bar.new_system = bar.new_page = false;
    for (StaffBar& staff : bar.staves)
      std::erase_if(staff.directions, [](const Direction& d) {
        return d.kind == Direction::Kind::words || d.kind == Direction::Kind::rehearsal;
      });
  }
  normalize(result);
  drop_loose_ties(result);
  print_accidentals(result);
  return result;
}

Score vary_music(const Score& score, Random& random) {
  const int first = random.below(std::max(1, count_of(score.bars) - 3));
  Score result = cut(score, first, random.between(60, 110));
  choose_staves(result, random);
  for_each_voice(result,
                 [](Voice& voice, Place) { std::erase_if(voice, [](const Event& event) { return event.hidden; }); });
  drop_unlabelled(result);
  normalize(result);
  keep_courtesy_accidentals(result);
  if (random.chance(0.8)) change_key(result, 0, random);
  vary_clefs(result, random);
  if (random.chance(score.staff_count() == 1 ? 0.15 : 0.55)) make_triplets(result);
  if (random.chance(0.4)) scale_values(result, random.pick({1, 1, 1, -1, -1}), random);
  if (random.chance(0.8)) free_stems(result);
  decorate(result, random);
  normalize(result);
  drop_loose_ties(result);
  print_accidentals(result);
  return result;
}

}  // namespace primavista
