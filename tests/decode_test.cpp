#include "reader/decode.h"

#include <gtest/gtest.h>

#include "oracle.h"
#include "score/normal_form.h"
#include "score/walk.h"
#include "support.h"

namespace primavista {
namespace {

std::vector<Reading> readings_of(const Score& score) {
  std::vector<bool> joined;
  for (const Part& part : score.parts) {
    joined.insert(joined.end(), part.staves, true);
    joined.back() = false;
  }
  std::vector<Reading> readings;
  for (const Engraving& system : engraver().engrave(score, nullptr)) readings.push_back(true_reading(system, joined));
  return readings;
}

// The symbols of some families, from left to right.
std::vector<Symbol*> symbols_of(Reading& reading, bool (*wanted)(Family)) {
  std::vector<Symbol*> symbols;
  for (Symbol& symbol : reading.symbols) {
    if (wanted(symbol.spot.family)) symbols.push_back(&symbol);
  }
  std::ranges::stable_sort(symbols, {}, [](const Symbol* symbol) { return symbol->spot.x; });
  return symbols;
}

// Makes the networks prefer `wrong`, with the truth behind it by `margin`.
void mislead(Symbol& symbol, Head head, int wrong, float margin) {
  symbol.set_cost(head, symbol.best(head), margin);
  symbol.set_cost(head, wrong, 0);
}

class Oracle : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(Oracle, GivesBackTheScore) {
  const Score score = kern(GetParam().second), read = read_with_oracle(engraver(), score, nullptr);
  EXPECT_EQ(timeline_of(read), timeline_of(score));
  ASSERT_EQ(read.bars.size(), score.bars.size());
  for (std::size_t b = 0; b < score.bars.size(); ++b) {
    const auto signs = [](const Bar& bar) {
      return std::tuple(bar.meter, bar.repeat_start, bar.repeat_end, bar.ending, bar.doubtful);
    };
    EXPECT_TRUE(signs(read.bars[b]) == signs(score.bars[b])) << "bar " << b;
  }
}

const std::pair<const char*, const char*> kNotation[] = {
    {"DotsAndRests", "*clefG2 *M3/4 4.c 8r 8..dL 32eJ = 2.r = 2r 16r 8.g =="},
    {"AccidentalsAndKeys", "*clefG2 *k[b-e-] *M2/4 4b 4b = 4b- 4f## =|| *k[f#] 4f# 4e-- = 2f =="},
    {"TiesCarryAccidentals", "*clefG2 *M2/4 4c [4g#+[4cc = 4g#]+4cc] 4g =="},
    {"ClefChanges", "*clefF4 *M2/4 4C *clefC4 4c *clefGv2 = 4d *clefC3 4e =="},
    {"ChordsWithSeconds", "*clefG2 *M2/2 *met(c|) 2c+2d+2e 2gg+2aa = 1e+1f =="},
    {"Tuplets", "*clefG2 *M3/4 12cL 12d 12eJ 6f 12r 20cL 20d 20e 20f 20gJ = 2.c =="},
    {"GraceNotes", "*clefG2 *M2/4 8dq 4c 16eqqLL 16fqqJJ 4g = 2c =="},
    {"PickupAndRepeats", "*clefG2 *M3/4 4c =!|: 2.d = 2e =:|!|: 4f = 2.g =:|!"},
    {"Endings", "*clefG2 *M2/4 2c = *>A1 2d =:|! *>A2 2e = *>B 2f =="},
    {"MeterChanges", "*clefG2 *M12/8 1.c = *M5/4 4d 1e = *M4/4 *met(c) 1f =="},
    {"OctaveLine", "*clefG2 *M2/4 4cc *8va 4cccc = 4dddd *X8va 4dd =="},
    {"ThreeVoices", "*clefG2 *M2/4 *^ *&*^ 4ee&8gL&2c .&8aJ&. 4ff&4b&. *v&*v&*v = 2c =="},
    {"TwoAgainstThree", "*clefF4&*clefG2 *M1/4&*M1/4 8CL&12eL .&12f 8DJ&. .&12gJ =&= 4C&4e ==&=="},
    {"AVoiceEntersLate", "*clefG2 *M4/4 *^ 4ryy&1c 4g&. 2a&. *v&*v = 1c =="},
    {"Quartet",
     "*clefF4&*clefC3&*clefG2&*clefG2 *M2/4&*M2/4&*M2/4&*M2/4 2C&4r&4.e&8ccL .&.&.&8ddJ .&4G&.&4ee .&.&8f&. "
     "==&==&==&=="},
};
INSTANTIATE_TEST_SUITE_P(Notation, Oracle, testing::ValuesIn(kNotation),
                         [](const auto& info) { return info.param.first; });

TEST(OraclePage, GivesBackTheExampleInAnyHouseStyle) {
  const Score score = read_score(kRoot / "examples/minuet.krn");
  for (int seed = 0; seed < 4; ++seed) {
    Random style(seed);
    EXPECT_EQ(timeline_of(read_with_oracle(engraver(), score, &style)), timeline_of(score)) << "seed " << seed;
  }
}

TEST(Decode, ABeamAcrossTheStavesStaysInOneVoice) {
  Score score = kern("*clefF4&*clefG2 *M2/4&*M2/4 2CC&8E/L .&8G/ .&8e\\ .&8g\\J =&=");
  for (const int index : {0, 1}) score.bars[0].staves[0].voices[0][index].notes[0].staff_shift = 1;
  score.bars.resize(6, score.bars[0]);
  normalize(score);
  const Score read = decode(readings_of(score), 1);
  EXPECT_EQ(notes_of(excerpt(read, 0, 1)), "E3:1/8 G3:1/8 E4:1/8 G4:1/8 | C2:1/2");
  EXPECT_EQ(timeline_of(read), timeline_of(score));
}

const char* const kTune = "*M2/4 4c 4d = 4e 8fL 8gJ = 4a 4b = 2cc ==";

TEST(Decode, TheMeterMendsADoubtfulValue) {
  std::vector<Reading> readings = readings_of(kern_melody(kTune));
  mislead(*symbols_of(readings[0], is_note)[2], Head::dots, 1, 2);
  EXPECT_EQ(notes_of(decode(readings, 1)), notes_of(kern_melody(kTune)));
}

TEST(Decode, ABarThatCannotBeMendedIsPaddedAndSpoilsNoOther) {
  std::vector<Reading> readings = readings_of(kern_melody(kTune));
  mislead(*symbols_of(readings[0], is_note)[2], Head::real, 0, 20);
  const Score read = decode(readings, 1);
  EXPECT_EQ(notes_of(read), "C4:1/4 D4:1/4 F4:1/8 G4:1/8 A4:1/4 B4:1/4 C5:1/2");
  for (std::size_t b = 0; b < read.bars.size(); ++b) {
    EXPECT_EQ(read.bars[b].length, Fraction(1, 2));
    EXPECT_EQ(read.bars[b].doubtful, b == 1);
  }
}

TEST(Decode, ABarInWhichNothingIsReadKeepsItsPlace) {
  std::vector<Reading> readings = readings_of(kern_melody("*M2/4 2c = 2d = 2e =="));
  mislead(*symbols_of(readings[0], is_note)[1], Head::real, 0, 20);
  const Score read = decode(readings, 1);
  ASSERT_EQ(read.bars.size(), 3);
  EXPECT_TRUE(read.bars[1].doubtful);
  EXPECT_EQ(read.bars[1].length, Fraction(1, 2));
}

TEST(Decode, AGhostThatOverfillsItsBarIsDropped) {
  std::vector<Reading> readings = readings_of(kern_melody("*M2/4 2c = 4e 8r 4g = 2a = 2b =="));
  mislead(*symbols_of(readings[0], is_timed)[2], Head::real, 0, 0.5F);
  const Score read = decode(readings, 1);
  EXPECT_EQ(read.bars[1].length, Fraction(1, 2));
  EXPECT_EQ(read.bars[1].staves[0].voices[0].size(), 2);
}

TEST(Decode, UnnumberedTripletsAreInferredFromTheOtherHand) {
  std::string text = "*clefF4&*clefG2 ";
  for (int bar = 0; bar < 4; ++bar) text += "12CL&4.e 12E&. 12GJ&. 12CL&. 12E&. .&8f 12GJ&. =&= ";
  const Score score = kern(text);
  std::vector<Reading> readings = readings_of(score);
  for (Symbol* note : symbols_of(readings[0], is_note)) mislead(*note, Head::tuplet, 0, 9);
  EXPECT_EQ(notes_of(decode(readings, 1)), notes_of(score));
}

TEST(Decode, AnUnprintedMeterIsInferred) {
  const auto meter_of = [](const char* text) { return decode(readings_of(kern_melody(text)), 1).bars[0].meter; };
  EXPECT_EQ(meter_of("4c = 4c 4d 4e = 2f 4g = 2.c =="), (Meter{3, 4, Meter::Sign::hidden}));
  EXPECT_EQ(meter_of("4c 8d 4e 8f = 4.g 4.a = 2.c =="), (Meter{6, 8, Meter::Sign::hidden}));
}

TEST(Decode, OneMisreadSignatureIsOutvoted) {
  const Score score = read_score(kRoot / "examples/minuet.krn");
  std::vector<Reading> readings = readings_of(score);
  mislead(*symbols_of(readings[2], [](Family family) { return family == Family::key; })[0], Head::real, 0, 20);
  for (Symbol* clef : symbols_of(readings[1], [](Family family) { return family == Family::clef; }))
    mislead(*clef, Head::clef, 2, 4);
  EXPECT_EQ(notes_of(decode(readings, 1)), notes_of(score));
}

TEST(Decode, AKeyOnOneLineHoldsOnlyIfThatIsTheFirst) {
  const Reading keyed = readings_of(kern_melody("*k[b-] *M4/4 1b- = 1b-"))[0],
                bare = readings_of(kern_melody("*M4/4 1b = 1b"))[0];
  const auto key_of = [](const std::vector<Reading>& lines) { return decode(lines, 1).bars[0].staves[0].key; };
  EXPECT_EQ(key_of({keyed, bare, bare, bare}), -1);
  EXPECT_EQ(key_of({bare, bare, keyed, bare}), 0);
}

TEST(Decode, AKeyOutlastsARepeatSign) {
  const Reading keyed = readings_of(kern_melody("*k[b-] *M4/4 1b- = 1b- =:|!"))[0],
                bare = readings_of(kern_melody("1b = 1b"))[0];
  EXPECT_EQ(notes_of(decode({keyed, bare}, 1)), "Bb4:1 Bb4:1 Bb4:1 Bb4:1");
}

TEST(Decode, ABarRepeatSignCopiesTheNotes) {
  std::vector<Reading> readings = readings_of(kern_melody("*M2/4 4c# 4c# = 2r = 2d =="));
  mislead(*symbols_of(readings[0], is_timed)[2], Head::value, static_cast<int>(RestValue::repeat_bar), 9);
  const Score score = decode(readings, 1);
  EXPECT_EQ(notes_of(score), "C#4:1/4 C#4:1/4 C#4:1/4 C#4:1/4 D4:1/2");
  EXPECT_EQ(score.bars[1].staves[0].repeats, 1);
}

TEST(Decode, ACloseCallLowersTheConfidenceOfItsBarAlone) {
  std::vector<Reading> readings = readings_of(kern_melody("*M2/4 4c 4d = 4e 4f = 2g =="));
  Symbol& note = *symbols_of(readings[0], is_note)[2];
  for (const int accidental : {0, 1}) note.set_cost(Head::accidental, accidental, 0.7F);
  const Score score = decode(readings, 1);
  EXPECT_LT(score.bars[1].confidence, score.bars[0].confidence - 0.05F);
  EXPECT_FALSE(needs_checking(score.bars[0]) || needs_checking(score.bars[2]));
}

TEST(Decode, ALabelKeepsAVoiceInItsPart) {
  Score duet = kern("*clefG2&*clefG2 *M4/4&*M4/4 1e&1g =&=");
  duet.parts = {{"", 1}, {"", 1}};
  Reading both = readings_of(duet)[0], solo = readings_of(kern_melody("1f =="))[0];
  both.labels = {"Soprano", "Alto"};
  solo.labels = {"S."};
  EXPECT_EQ(notes_of(decode({both, solo}, 1)), "G4:1 F4:1 | E4:1");
}

TEST(Decode, AnAccidentalAmongNotesIsNoKey) {
  const Score score = kern_melody("*M2/4 4c 4d = 4e 4f# = 4f 4g = 2f ==");
  std::vector<Reading> readings = readings_of(score);
  Symbol& sharp = *symbols_of(readings[0], [](Family family) { return family == Family::accidental; })[0];
  sharp.spot.family = Family::key;
  mislead(sharp, Head::key, 8, 9);
  EXPECT_EQ(notes_of(decode(readings, 1)), notes_of(score));
}

TEST(Decode, PlainNotesInThreesStayPlainInCompoundTime) {
  const Score score = kern_melody("*M6/8 8cL 8d 8eJ 4.f =|| 8cL 8d 8eJ 8fL 8g 8aJ = 2.c ==");
  std::vector<Reading> readings = readings_of(score);
  for (Symbol* note : symbols_of(readings[0], is_note)) {
    if (note->best(Head::value) == 4) mislead(*note, Head::tuplet, 1, 9);
  }
  EXPECT_EQ(notes_of(decode(readings, 1)), notes_of(score));
}

TEST(Decode, ASingerWhoEntersLaterRestsUntilThen) {
  Score song = kern("*clefF4&*clefG2&*clefG2 1D&1f&1dd ==&==&==");
  song.parts = {{"", 1}, {"", 2}};
  const Score read = decode({readings_of(kern("*clefF4&*clefG2 *M4/4&*M4/4 1C&1e =&="))[0], readings_of(song)[0]}, 1);
  EXPECT_EQ(notes_of(read), "D5:1 | E4:1 F4:1 | C3:1 D3:1");
  EXPECT_TRUE(read.bars[0].staves[0].voices.at(0).at(0).bar_rest);
}

TEST(Decode, RandomAnswersStillGiveAValidScore) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    std::vector<Reading> readings(random.between(1, 3));
    for (Reading& reading : readings) {
      for (int staff = random.below(4); staff >= 0; --staff) reading.joined.push_back(staff > 0 && random.chance(0.5));
      std::vector<Spot> spots(random.between(1, 90));
      for (Spot& spot : spots) {
        spot = {static_cast<Family>(random.below(random.chance(0.5) ? 3 : kFamilyCount)),
                static_cast<std::uint8_t>(random.below(reading.staff_count())),
                static_cast<std::int16_t>(random.below(kRows)), random.uniform(0, 120)};
      }
      Networks::Answers answers{std::vector<float>(spots.size() * kLogitCount),
                                std::vector<float>(kLinkCount * spots.size() * spots.size())};
      for (float& logit : answers.logits) logit = random.around(8);
      for (float& logit : answers.links) logit = random.around(8);
      reading.set_answers(spots, answers);
    }
    const Score score = decode(readings, 1);
    if (score.bars.empty()) continue;
    for_each_voice(score, [&](const Voice& voice, Place place) {
      for (std::size_t i = 1; i < voice.size(); ++i) EXPECT_LE(voice[i - 1].end(), voice[i].onset) << "seed " << seed;
      EXPECT_LE(voice.back().end(), score.bars[place.bar].length) << "seed " << seed;
    });
    for (const Format format : {Format::kern, Format::musicxml}) {
      std::vector<std::string> changed;
      std::ranges::set_symmetric_difference(timeline_of(read_score(write_score(score, format), format)),
                                            timeline_of(score), std::back_inserter(changed));
      EXPECT_EQ(changed, std::vector<std::string>()) << "seed " << seed << extension_of(format);
    }
  }
}

}  // namespace
}  // namespace primavista
