#include <gtest/gtest.h>

#include "engrave/augment.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "score/walk.h"
#include "support.h"

namespace primavista {
namespace {

// One character for each note: what is printed before it.
std::string accidentals_of(const Score& score) {
  std::string text;
  for_each_event_in_time(score, [&](const Event& event, Place) {
    for (const Note& note : event.notes) text += ".#bnxB"[static_cast<int>(note.accidental)];
  });
  return text;
}

std::string tuplet_edges(const Score& score) {
  std::string text;
  for (const Event& event : score.bars[0].staves[0].voices[0])
    text += event.tuplet_start ? '[' : event.tuplet_stop ? ']' : '.';
  return text;
}

TEST(Fraction, IsExactAndInLowestTerms) {
  EXPECT_EQ(Fraction(1, 12) * 3, Fraction(1, 4));
  EXPECT_EQ(Fraction(2, -6).numerator(), -1);
  EXPECT_LT(Fraction(1, 3), Fraction(3, 8));
}

TEST(Fraction, RefusesToOverflow) { EXPECT_THROW(Fraction(1, 1000003) * Fraction(1, 999983), Error); }

TEST(NoteValue, DotsAndTupletsSetTheLength) {
  EXPECT_EQ((NoteValue{2, 2}).length(), Fraction(7, 16));
  EXPECT_EQ((NoteValue{3, 0, {3, 2}}).length(), Fraction(1, 12));
  EXPECT_EQ(value_for({3, 8}), (NoteValue{2, 1}));
  EXPECT_EQ(value_for({1, 20}), (NoteValue{4, 0, {5, 4}}));
}

TEST(NoteValue, RestsAddUpToAnyGap) {
  for (int numerator = 1; numerator < 40; ++numerator) {
    for (const int denominator : {1, 8, 12, 20, 64, 105}) {
      Fraction sum;
      for (const NoteValue& rest : rests_for({numerator, denominator})) sum += rest.length();
      EXPECT_EQ(sum, Fraction(numerator, denominator));
    }
  }
}

TEST(Clef, NamesTheMiddleLine) {
  EXPECT_EQ((Pitch{Clef{'G', 2}.middle_line_degree()}).midi(), 71);
  EXPECT_EQ((Pitch{Clef{'F', 4}.middle_line_degree()}).midi(), 50);
  EXPECT_EQ((Pitch{Clef{'C', 4}.middle_line_degree()}).midi(), 57);
  EXPECT_EQ((Pitch{Clef{'G', 2, -1}.middle_line_degree()}).midi(), 59);
}

TEST(Accidentals, LastUntilTheBarline) { EXPECT_EQ(accidentals_of(kern_melody("*M2/4 4f# 4f# = 4f# 4f ==")), "#.#n"); }

TEST(Accidentals, HoldForOneOctaveOnly) { EXPECT_EQ(accidentals_of(kern_melody("*k[b-] 4b 4bb 4b 4B-")), "nn.."); }

TEST(Accidentals, CrossABarlineOnATieAndNoFurther) {
  EXPECT_EQ(accidentals_of(kern_melody("*M2/4 [2g# = 4g#] 4g# ==")), "#.#");
}

TEST(Accidentals, PrintedOnesGiveBackThePitches) {
  for (int seed = 0; seed < 40; ++seed) {
    const Score score = random_score(seed);
    Score read = score;
    for_each_event(read, [](Event& event, Place) {
      for (Note& note : event.notes) note.pitch.alter = 0;
    });
    sound_accidentals(read);
    EXPECT_EQ(notes_of(read), notes_of(score)) << "seed " << seed;
  }
}

TEST(Tuplets, AGroupClosesWhenItIsFull) {
  EXPECT_EQ(tuplet_edges(kern_melody("12c 12d 12e 6f 12g 4a 20c 20d 20e 20f 20g")), "[.][].[...]");
}

TEST(Beams, APartBeamPointsToTheDottedNote) {
  const Score score = kern_melody("8.cL 16d 8eJ 16cL 8.dJ");
  const Voice& voice = score.bars[0].staves[0].voices[0];
  EXPECT_EQ(beams_at(voice, 1).hooks, 1);
  EXPECT_FALSE(beams_at(voice, 1).hooks_forward);
  EXPECT_TRUE(beams_at(voice, 3).hooks_forward);
}

TEST(NormalForm, TheOrderOfVoicesAndOfChordsDoesNotMatter) {
  EXPECT_EQ(write_score(kern_melody("*^ 2c+2e&4cc .&4dd *v&*v"), Format::kern),
            write_score(kern_melody("*^ 4cc&2e+2c 4dd&. *v&*v"), Format::kern));
}

TEST(NormalForm, ChangesNothingTheSecondTime) {
  for (int seed = 0; seed < 40; ++seed) {
    Score score = random_score(seed);
    const std::string once = write_score(score, Format::musicxml);
    normalize(score);
    EXPECT_EQ(write_score(score, Format::musicxml), once) << "seed " << seed;
  }
}

TEST(Excerpt, RestatesSignaturesAndDropsCutTies) {
  const Score cut = excerpt(kern_melody("*k[f#] *M2/4 4c *clefF4 [4C = 4C] 4F# =="), 1, 1);
  EXPECT_EQ(cut.bars[0].meter, (Meter{2, 4}));
  EXPECT_EQ(cut.bars[0].staves[0].key, 1);
  EXPECT_EQ(cut.bars[0].staves[0].clefs.at(0).to, (Clef{'F', 4}));
  EXPECT_FALSE(cut.bars[0].staves[0].voices[0][0].notes[0].tie_stop);
}

TEST(Transpose, KeepsTheSpelling) {
  Score score = kern_melody("*k[] 4c 4f# 4b-");
  transpose(score, 0, -3, 2);
  EXPECT_EQ(notes_of(score), "Eb4:1/4 A4:1/4 Db5:1/4");
  EXPECT_EQ(score.bars[0].staves[0].key, -3);
}

}  // namespace
}  // namespace primavista
