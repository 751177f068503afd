#include <utility>

#include "engrave/augment.h"
#include "score/accidentals.h"
#include "score/rhythm.h"
#include "score/walk.h"
#include "symbols/vocabulary.h"

namespace primavista {
namespace {

// Most pages have none of a given sign; a page that has one often has many.
float rate(Random& random, double share_of_pages, double most) {
  return random.chance(share_of_pages) ? random.uniform(0, most) : 0;
}

void add_marks(Score& score, Random& random) {
  std::array<float, kMarkHeadCount> rates = {};
  for (float& mark_rate : rates) mark_rate = rate(random, 0.07, 0.12);
  rates[static_cast<std::size_t>(Mark::staccato)] = rate(random, 0.2, 0.7);
  rates[static_cast<std::size_t>(Mark::staccatissimo)] = rate(random, 0.08, 0.5);
  const float tremolos = rate(random, 0.04, 0.4), courtesies = rate(random, 0.4, 0.12),
              chromatics = rate(random, 0.25, 0.15);
  for_each_event(score, [&](Event& event, Place) {
    if (event.is_grace() || event.bar_rest) return;
    for (int i = 0; i < kMarkHeadCount; ++i) {
      const auto mark = static_cast<Mark>(i);
      const bool fits = mark == Mark::arpeggio ? event.notes.size() > 1 : mark == Mark::fermata || !event.is_rest();
      if (fits && event.marks.count() < 2 && random.chance(rates[i])) event.add(mark);
    }
    if (!event.is_rest() && event.value.halvings <= 2 && event.tremolo_strokes == 0 && random.chance(tremolos)) {
      event.tremolo_strokes = random.between(1, 3);
    }
    for (Note& note : event.notes) {
      if (note.tie_start || note.tie_stop) continue;
      if (random.chance(courtesies)) note.accidental = Accidental::natural;
      if (random.chance(chromatics)) note.pitch.alter = std::clamp(note.pitch.alter + random.pick({-1, 1}), -2, 2);
    }
  });
}

void add_grace_notes(Score& score, Random& random) {
  const float chance = rate(random, 0.2, 0.1);
  int slur = 1 << 24;
  for_each_voice(score, [&](Voice& voice, Place) {
    for (int i = count_of(voice) - 1; i >= 0; --i) {
      if (voice[i].is_rest() || voice[i].is_grace() || (i > 0 && voice[i - 1].is_grace()) || !random.chance(chance))
        continue;
      Voice graces(random.pick({1, 1, 1, 1, 2, 2, 3, 4}));
      const bool single = graces.size() == 1;
      const NoteValue value{single ? random.pick({2, 3, 3, 3, 4, 4, 5}) : random.pick({3, 4, 4, 5, 5})};
      const Grace kind = single && value.halvings > 2 && random.chance(0.55) ? Grace::slashed : Grace::plain;
      for (Event& grace : graces) {
        grace.onset = voice[i].onset;
        grace.value = value;
        grace.grace = kind;
        grace.beams_to_next = value.flags();
        grace.notes = {{.pitch = {voice[i].notes.back().pitch.degree + random.pick({-2, -1, -1, 1, 1, 1, 2})}}};
        grace.notes[0].staff_shift = voice[i].notes.back().staff_shift;
      }
      if (random.chance(0.5)) {
        graces[0].slur_starts.push_back(++slur);
        voice[i].slur_stops.push_back(slur);
      }
      voice.insert(voice.begin() + i, graces.begin(), graces.end());
    }
  });
}

// Turns notes into rests, and even pairs into dotted ones.
void vary_rhythm(Score& score, Random& random) {
  const float rests = rate(random, 0.25, 0.3), dotted = rate(random, 0.25, 0.6), snaps = rate(random, 0.4, 1);
  const bool unbeamed = random.chance(0.03), under_beams = random.chance(0.4);
  for_each_voice(score, [&](Voice& voice, Place) {
    for (int i = 0; i < count_of(voice); ++i) {
      Event& event = voice[i];
      if (unbeamed) event.beams_to_next = 0;
      if (event.is_grace() || event.bar_rest || event.tremolo_strokes > 0) continue;
      const Beams beams = beams_at(voice, i);
      if ((beams.before == 0 || beams.after == 0 || under_beams) && random.chance(rests)) {
        for (int j = i - 1; j >= 0 && beams.before > 0; --j) {
          if (std::exchange(voice[j].beams_to_next, std::min(voice[j].beams_to_next, beams.after)) > 0) break;
        }
        event.beams_to_next = 0;
        event.notes.clear();
        event.marks.reset();
        event.slur_starts.clear();
        event.slur_stops.clear();
        event.lyrics.clear();
      }
      const NoteValue plain{event.value.halvings};
      const bool pair = i + 1 < count_of(voice) && event.value == plain && voice[i + 1].value == plain &&
                        voice[i + 1].onset == event.end() && voice[i + 1].length == event.length && plain.halvings < 6;
      if (!pair || (event.onset / event.length / 2).denominator() != 1 || !random.chance(dotted)) continue;
      const bool snap = random.chance(snaps);
      const int dots = random.chance(0.1) ? 2 : 1;
      (snap ? voice[i + 1] : event).value.dots = dots;
      (snap ? event : voice[i + 1]).value.halvings += dots;
      event.length = event.value.length();
      voice[i + 1].length = voice[i + 1].value.length();
      voice[i + 1].onset = event.end();
    }
  });
}

// Breaks some notes into two, three or four shorter ones, so that one beam holds several values.
void subdivide(Score& score, Random& random) {
  const float share = rate(random, 0.35, 0.3), triplets = random.pick({0.F, 0.4F, 1.F});
  const int key = score.bars[0].staves[0].key.value_or(0);
  for_each_voice(score, [&](Voice& voice, Place) {
    for (int i = count_of(voice) - 1; i >= 0; --i) {
      const Event whole = voice[i];
      const bool plain = whole.notes.size() == 1 && !whole.is_grace() && whole.tremolo_strokes == 0 &&
                         whole.value == NoteValue{whole.value.halvings};
      if (!plain || whole.value.halvings < 2 || whole.value.halvings > 4 || whole.notes[0].tie_start ||
          !random.chance(share))
        continue;
      const int count = random.chance(triplets)                           ? 3
                        : whole.value.halvings < 4 && random.chance(0.25) ? 4
                                                                          : 2,
                step = random.pick({-1, 1});
      Voice pieces(count);
      pieces[0] = whole;
      for (int j = 0; j < count; ++j) {
        Event& piece = pieces[j];
        piece.value = {whole.value.halvings + (count == 4 ? 2 : 1), 0, count == 3 ? Tuplet{3, 2} : Tuplet{}};
        piece.length = piece.value.length();
        piece.onset = whole.onset + piece.length * j;
        piece.stem = whole.stem;
        piece.beams_to_next = j + 1 < count ? piece.value.flags() : whole.beams_to_next;
        piece.tuplet_start = count == 3 && j == 0;
        piece.tuplet_stop = count == 3 && j == 2;
        if (j == 0) continue;
        piece.notes = {{.pitch = {pieces[j - 1].notes[0].pitch.degree + (random.chance(0.7) ? step : -step)},
                        .staff_shift = whole.notes[0].staff_shift}};
        piece.notes[0].pitch.alter = key_alter(key, piece.notes[0].pitch.step());
      }
      voice.insert(voice.erase(voice.begin() + i), pieces.begin(), pieces.end());
    }
  });
}

// Keyboard music passes beams between the staves, near middle C.
void cross_staves(Score& score, Random& random) {
  if (score.parts.back().staves != 2 || !random.chance(0.15)) return;
  const int upper = score.staff_count() - 2, border = random.between(25, 31);
  for_each_voice(score, [&](Voice& voice, Place place) {
    if (place.staff < upper || !random.chance(0.6)) return;
    const auto crosses = [&](const Event& event) {
      return !event.is_rest() &&
             (place.staff == upper ? event.notes.back().pitch.degree < border : event.notes[0].pitch.degree > border);
    };
    if (std::ranges::none_of(voice, crosses) || std::ranges::all_of(voice, crosses)) return;
    for (Event& event : voice) {
      const bool crossed = crosses(event);
      for (Note& note : event.notes) note.staff_shift = !crossed ? 0 : place.staff == upper ? 1 : -1;
      if (event.value.flags() > 0) event.stem = crossed == (place.staff == upper) ? Stem::up : Stem::down;
    }
  });
}

// Printed music numbers every tuplet, or the first few, or none.
void hide_tuplets(Score& score, Random& random) {
  const int shown = random.pick({0, 0, 2, 4, 1000, 1000});
  std::vector<int> seen(score.staff_count());
  for_each_event(score, [&](Event& event, Place place) {
    if (event.tuplet_start) event.tuplet_shown = event.value.tuplet.actual % 3 != 0 || seen[place.staff]++ < shown;
  });
}

Meter random_meter(Random& random) {
  if (random.chance(0.22))
    return random.chance(0.55) ? Meter{4, 4, Meter::Sign::common} : Meter{2, 2, Meter::Sign::cut};
  const int beats = random.chance(0.85) ? random.pick({2, 2, 3, 3, 3, 4, 4, 5, 6, 6, 7, 9, 12}) : random.between(1, 24);
  return {beats, random.pick({2, 2, 4, 4, 4, 4, 4, 8, 8, 8, 8, 16})};
}

// These meters need not fit their bars: the label is what is printed.
void add_bar_signs(Score& score, Random& random) {
  const float meters = rate(random, 0.4, 0.3), keys = rate(random, 0.25, 0.2), repeats = rate(random, 0.4, 0.3);
  if (random.chance(0.3) && score.bars[0].meter) score.bars[0].meter->sign = Meter::Sign::hidden;
  for (int b = 0; b < count_of(score.bars); ++b) {
    Bar& bar = score.bars[b];
    if (random.chance(meters)) bar.meter = random_meter(random);
    if (b > 0 && random.chance(keys)) {
      change_key(score, b, random);
      if (random.chance(0.7)) score.bars[b - 1].barline = Barline::double_thin;
    }
    if (random.chance(repeats)) bar.repeat_start = true;
    if (random.chance(repeats / 2))
      bar.barline = random.pick({Barline::double_thin, Barline::final, Barline::final, Barline::dashed});
    if (random.chance(repeats / 8)) {
      bar.staves[0].directions.push_back({0, random.pick({Direction::Kind::segno, Direction::Kind::coda}), "", true});
    }
    if (!random.chance(repeats)) continue;
    bar.repeat_end = true;
    if (b + 1 == count_of(score.bars)) continue;
    if (random.chance(0.4)) {
      bar.ending = 1;
      score.bars[b + 1].ending = 2;
    } else {
      score.bars[b + 1].repeat_start = random.chance(0.5);
    }
  }
}

void add_directions(Score& score, Random& random) {
  const float dynamics = rate(random, 0.4, 0.08);
  const bool pedals = random.chance(0.5);
  for (Bar& bar : score.bars) {
    for (StaffBar& staff : bar.staves) {
      std::erase_if(staff.directions, [&](const Direction& d) {
        return !pedals && (d.kind == Direction::Kind::pedal_down || d.kind == Direction::Kind::pedal_up);
      });
    }
  }
  for_each_event(score, [&](const Event& event, Place place) {
    if (event.is_rest() || place.voice > 0 || !random.chance(dynamics)) return;
    const std::string_view text = random.chance(0.5) ? random.pick(kDynamics) : random.pick({"p", "f", "sf"});
    score.bars[place.bar].staves[place.staff].directions.push_back(
        {event.onset, Direction::Kind::dynamic, std::string(text)});
  });
}

void add_long_rest(Score& score, Random& random) {
  const int at = random.between(1, count_of(score.bars));
  const int bars = random.chance(0.6) ? random.between(2, 9) : random.between(10, 64);
  Bar silent;
  silent.length = score.bars[at - 1].length;
  silent.staves.emplace_back().voices = {{bar_rest(silent.length)}};
  score.bars.insert(score.bars.begin() + at, bars, silent);
  score.bars[at].multi_rest = bars;
}

void add_bar_repeats(Score& score, Random& random) {
  for (std::size_t b = 1; b < score.bars.size(); ++b) {
    StaffBar& staff = score.bars[b].staves[0];
    if (score.bars[b].length != score.bars[b - 1].length || !staff.clefs.empty() || !random.chance(0.25)) continue;
    staff.voices = {{bar_rest(score.bars[b].length)}};
    staff.directions.clear();
    staff.repeats = 1;
  }
}

// Stems that break the rule: all one way, as in pipe music and descants, or at the copyist's whim.
void turn_stems(Score& score, Random& random) {
  const float up = random.pick({0.F, 1.F, 1.F, 0.5F, 0.5F}), share = random.pick({0.3F, 1.F});
  for (Bar& bar : score.bars) {
    for (StaffBar& staff : bar.staves) {
      Stem stem = Stem::automatic;
      for (int i = 0; staff.voices.size() == 1 && i < count_of(staff.voices[0]); ++i) {
        Event& event = staff.voices[0][i];
        if (event.is_rest() || event.is_grace() || event.stem != Stem::automatic) continue;
        if (beams_at(staff.voices[0], i).before == 0)
          stem = !random.chance(share) ? Stem::automatic : random.chance(up) ? Stem::up : Stem::down;
        event.stem = stem;
      }
    }
  }
}

void change_heads(Score& score, Random& random) {
  const HeadShape shape = random.pick({HeadShape::cross, HeadShape::cross, HeadShape::diamond, HeadShape::slash});
  const float share = random.uniform(0.05, 0.5);
  for_each_voice(score, [&](Voice& voice, Place) {
    if (!random.chance(share)) return;
    for (Event& event : voice) {
      if (!event.is_rest() && !event.is_grace()) event.notes.back().head = shape;
    }
  });
}

}  // namespace

void decorate(Score& score, Random& random) {
  vary_rhythm(score, random);
  add_marks(score, random);
  add_grace_notes(score, random);
  cross_staves(score, random);
  hide_tuplets(score, random);
  subdivide(score, random);
  add_bar_signs(score, random);
  add_directions(score, random);
  if (random.chance(0.12)) turn_stems(score, random);
  if (random.chance(0.03)) change_heads(score, random);
  if (score.staff_count() > 1) return;
  if (random.chance(0.1)) {
    add_bar_repeats(score, random);
  } else if (random.chance(0.22)) {
    add_long_rest(score, random);
  }
}

}  // namespace primavista
