// Seeded properties of the normal form, over random music.
#include <gtest/gtest.h>

#include <random>

#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "scores.h"

namespace primavista {
namespace {

constexpr int kSeeds = 150;
constexpr std::array kReadable = {Format::kern, Format::musicxml, Format::mxl, Format::abc};

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(int count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(count_of(choices))];
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int i = count_of(items); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937 engine_;
};

Event random_event(Dice& dice, Fraction onset, NoteValue value, int middle) {
  Event event;
  event.onset = onset;
  event.value = value;
  event.length = value.length();
  int degree = middle - 3;
  for (int notes = dice.among({0, 1, 1, 1, 1, 2, 3}); notes > 0; --notes) {
    event.notes.push_back({{degree += 1 + dice.below(4), dice.among({0, 0, 0, 0, 1, -1, 2})}});
    if (dice.one_in(20)) event.notes.back().head = HeadShape::cross;
  }
  if (event.is_rest()) return event;
  if (dice.one_in(4)) event.marks.set(dice.below(kMarkCount));
  if (dice.one_in(6))
    event.lyrics.push_back({dice.among({"la", "é &", "*", "1. Oh"}), 1 + dice.below(2), false, dice.one_in(2)});
  return event;
}

Voice random_voice(Dice& dice, int beats, int middle, int& slurs) {
  using Rhythm = std::vector<NoteValue>;
  Voice voice;
  for (int beat = 0; beat < beats; ++beat) {
    Fraction now(beat, 4);
    const Rhythm triplet(3, {3, 0, {3, 2}}), quintuplet(5, {4, 0, {5, 4}});
    for (const NoteValue& value : dice.among<Rhythm>(
             {{{2}}, {{2}}, {{3}, {3}}, {{3, 1}, {4}}, {{4}, {3, 1}}, {{4}, {4}, {3}}, triplet, quintuplet, {}})) {
      Event event = random_event(dice, now, value, middle);
      Event* const before = !voice.empty() && voice.back().end() == now && !voice.back().is_rest() && !event.is_rest()
                                ? &voice.back()
                                : nullptr;
      now = event.end();
      if (before && dice.one_in(8)) {
        before->notes[0].tie_start = true;
        event.notes = {{before->notes[0].pitch, Accidental::none, false, true}};
      } else if (before && dice.one_in(6)) {
        before->slur_starts = event.slur_stops = {++slurs};
      } else if (!event.is_rest() && dice.one_in(12)) {
        Event& grace = voice.emplace_back();
        grace.onset = event.onset;
        grace.value = {3};
        grace.notes = {{{middle}}};
        grace.grace = dice.among({Grace::plain, Grace::slashed});
      }
      voice.push_back(std::move(event));
    }
  }
  beam_by_beat(voice, {1, 4});
  return voice;
}

Score random_score(unsigned seed) {
  using enum Direction::Kind;
  Dice dice(seed);
  Score score{
      "A title", "Anon", dice.among<std::vector<Part>>({{{""}}, {{"Piano", 2}}, {{"Voice"}, {"Piano", 2}}}), {}};
  int beats = 0, slurs = 0;
  for (int index = 0, count = 2 + dice.below(6); index < count; ++index) {
    Bar& bar = score.bars.emplace_back();
    if (index == 0 || dice.one_in(6)) bar.meter = Meter{beats = 2 + dice.below(3), 4};
    bar.length = {beats, 4};
    bar.repeat_start = dice.one_in(8);
    bar.repeat_end = dice.one_in(8);
    bar.new_system = index > 0 && dice.one_in(3);
    const std::optional<int> key = index == 0 || dice.one_in(6) ? std::optional(dice.below(15) - 7) : std::nullopt;
    for (int s = 0; s < score.staff_count(); ++s) {
      StaffBar& staff = bar.staves.emplace_back();
      staff.key = key;
      if (index == 0 || dice.one_in(8))
        staff.clefs.push_back({0, dice.among<Clef>({{'G', 2}, {'F', 4}, {'C', 3}, {'G', 2, -1}})});
      for (int v = dice.among({1, 1, 2, 3}); v > 0; --v)
        staff.voices.push_back(random_voice(dice, beats, 20 + 5 * v, slurs));
      if (dice.one_in(2)) {
        staff.directions.push_back(dice.among<Direction>({{0, dynamic, "mf"},
                                                          {0, words, "a: \"b\"", true},
                                                          {0, chord_symbol, "F#m7b5/A", true},
                                                          {0, segno, "", true},
                                                          {0, rehearsal, "B", true}}));
      }
    }
  }
  normalize(score);
  print_accidentals(score);
  return score;
}

// The signs that every format holds.
std::multiset<std::string> signs_of(const Score& score) {
  std::multiset<std::string> signs;
  for_each_event(score, [&](const Event& event, Place place) {
    std::string text =
        concat(place.bar, ' ', place.staff, ' ', event.onset.value(), ' ', event.marks, event.slur_starts.size(),
               event.slur_stops.size(), event.beams_to_next > 0, static_cast<int>(event.grace));
    for (const Note& note : event.notes) text += concat(' ', static_cast<int>(note.head), note.tie_stop);
    signs.insert(text);
  });
  for (int i = 0; i < count_of(score.bars); ++i) {
    signs.insert(
        concat(i, " repeats ", score.bars[i].repeat_start, score.bars[i].repeat_end, score.bars[i].new_system));
    for (const StaffBar& staff : score.bars[i].staves) {
      for (const Direction& direction : staff.directions)
        signs.insert(concat(i, ' ', static_cast<int>(direction.kind), direction.text));
      for (const auto& change : staff.clefs) signs.insert(concat(i, change.to.sign, change.to.line, change.to.octave));
    }
  }
  return signs;
}

TEST(Formats, NotesAndSignsSurviveEveryChainOfFormats) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Dice dice(seed);
    const Score source = random_score(seed);
    Score score = source;
    for (int step = 0; step < 4; ++step) {
      const Format format = kReadable[step == 0 ? seed % 4 : dice.below(4)];
      score = read_score(write_score(score, format), format);
      ASSERT_EQ(timeline_of(score), timeline_of(source)) << "seed " << seed << extension_of(format);
      ASSERT_EQ(signs_of(score), signs_of(source)) << "seed " << seed << extension_of(format);
    }
  }
}

TEST(Formats, NormalisingTwiceEqualsOnceAndIsValid) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    for (const Format format : {Format::kern, Format::musicxml, Format::abc}) {
      const std::string once = write_score(read_score(write_score(random_score(seed), format), format), format);
      ASSERT_EQ(write_score(read_score(once, format), format), once) << "seed " << seed;
      ASSERT_EQ(validate(once, format), std::vector<std::string>()) << "seed " << seed << '\n' << once;
    }
    const std::string reduced = write_reduced_kern(random_score(seed));
    const std::string once = write_reduced_kern(read_score(reduced, Format::kern));
    ASSERT_EQ(write_reduced_kern(read_score(once, Format::kern)), once) << "seed " << seed;
  }
}

// Two voices of chords. The music follows from `seed`, and the order of voices, notes and signs from `spelling`.
std::string spelled_kern(unsigned seed, unsigned spelling) {
  Dice music(seed), order(spelling);
  const bool swapped = order.one_in(2);
  std::string text = "**kern\n*clefG2\n*^\n";
  for (int line = 0; line < 8; ++line) {
    std::array<std::string, 2> tokens;
    for (std::string& token : tokens) {
      std::vector<std::string> notes;
      for (const std::string pitch : {"c", "e-", "g#", "bb"}) {
        if (!music.one_in(2) && !(notes.empty() && pitch == "bb")) continue;
        std::vector<std::string> signs = {"8", pitch, music.among({"", "'", ";"}), music.among({"", "t", "^"}),
                                          notes.empty() ? line % 2 == 0 ? "L" : "J" : ""};
        order.shuffle(signs);
        notes.push_back(std::accumulate(signs.begin(), signs.end(), std::string()));
      }
      order.shuffle(notes);
      for (const std::string& note : notes) token += (token.empty() ? "" : " ") + note;
    }
    text += tokens[swapped] + '\t' + tokens[!swapped] + (line == 3 ? "\n=\t=\n" : "\n");
  }
  return text + "*v\t*v\n*-\n";
}

// The same for two ABC voices, where the unit, the octave marks, the mode, the spaces and the dotted pairs also vary.
std::string spelled_abc(unsigned seed, unsigned spelling) {
  Dice music(seed), style(spelling);
  const int unit = style.among({2, 4, 8, 16});
  const auto length = [&](int sixteenths) { return concat(sixteenths * unit, '/', 16); };
  const auto chord = [&] {
    std::vector<std::string> notes,
        signs = {music.among({"", "!fermata!"}), music.one_in(4) ? style.among({"T", "!trill!"}) : ""};
    for (int count = music.among({1, 1, 2}), step = music.below(4); count > 0; --count, step += 2) {
      const char letter = "CDEFGAB"[step], lower = "cdefgab"[step];
      notes.push_back(music.one_in(2) ? style.among({concat(letter), concat(lower, ',')})
                                      : style.among({concat(lower), concat(letter, '\''), concat(lower, ",'")}));
    }
    style.shuffle(notes);
    style.shuffle(signs);
    return signs[0] + signs[1] + (notes.size() > 1 ? '[' + notes[0] + notes[1] + ']' : notes[0]);
  };
  std::vector<std::string> voices = {"V:1\n", "V:2\n"};
  for (std::string& voice : voices) {
    for (int beat = 0; beat < 8; ++beat) {
      const std::string a = chord(), b = chord();
      const int first = music.among({1, 2, 3, 4});
      const bool broken = first % 2 == 1 && style.one_in(2);
      voice += first == 4 ? a + length(4)
               : broken   ? concat(a, length(2), first == 3 ? '>' : '<', b, length(2))
                          : concat(a, length(first), b, length(4 - first));
      voice += beat % 4 == 3 ? style.among({"|", " | "}) : style.among({" ", "  "});
    }
  }
  style.shuffle(voices);
  return concat("X:1\nM:4/4\nL:1/", unit, "\n%%score (1 2)\nK:", style.among({"D", "Bm", "E dor", "Amix"}), '\n',
                voices[0], '\n', voices[1], '\n');
}

TEST(Formats, EquivalentSpellingsGiveTheSameBytes) {
  const auto normal = [](const std::string& text, Format format) {
    return write_score(read_score(text, format), format);
  };
  for (int seed = 0; seed < kSeeds; ++seed) {
    ASSERT_NE(spelled_kern(seed, seed), spelled_kern(seed, ~seed));
    ASSERT_EQ(normal(spelled_kern(seed, seed), Format::kern), normal(spelled_kern(seed, ~seed), Format::kern)) << seed;
    ASSERT_EQ(normal(spelled_abc(seed, seed), Format::abc), normal(spelled_abc(seed, ~seed), Format::abc)) << seed;
  }
}

}  // namespace
}  // namespace primavista
