#include <gtest/gtest.h>

#include "scores.h"

namespace primavista {
namespace {

Score tune(const std::string& body, const std::string& header = "M:4/4\nL:1/8\nK:C") {
  return read_score("X:1\n" + header + '\n' + body + '\n', Format::abc);
}

// What follows the K: line.
std::string body_of(const Score& score) {
  const std::string text = write_score(score, Format::abc);
  return std::string(trim(std::string_view(text).substr(text.find('\n', text.find("\nK:") + 1))));
}

std::string normal(const std::string& text) { return write_scores(read_scores(text, Format::abc), Format::abc); }

TEST(AbcReader, ReadsPitchesAndLengths) {
  EXPECT_EQ(notes_of(tune("C, c'2 ^F/ __B3/2 c,// [CE]2 [C2E2]/")),
            "C3:1/8 C6:1/4 F#4:1/16 Bbb4:3/16 C4:1/32 C4:1/4 E4:1/4 C4:1/8 E4:1/8");
}

TEST(AbcReader, TheMeterGivesTheUnitIfNothingElseDoes) {
  EXPECT_EQ(notes_of(tune("C", "M:2/4\nK:C")), "C4:1/16");
  EXPECT_EQ(notes_of(tune("C", "M:3/4\nK:C")), "C4:1/8");
}

TEST(AbcReader, KeysHaveModesAndAccidentalsOfTheirOwn) {
  for (const auto& [key, fifths] : {std::pair("Ador", 1),
                                    {"F# minor", 3},
                                    {"BbMix", -3},
                                    {"E Phrygian", 0},
                                    {"Gm", -2},
                                    {"D =c", 1},
                                    {"Hp", 2},
                                    {"bass", 0}}) {
    EXPECT_EQ(tune("C", concat("K:", key)).bars[0].staves[0].key, fifths) << key;
  }
  EXPECT_EQ(notes_of(tune("FBE", "K:D exp ^f _b")), "F#4:1/8 Bb4:1/8 E4:1/8");
}

TEST(AbcReader, AnAccidentalReachesEveryOctaveUntilTheBarlineAndOverATie) {
  EXPECT_EQ(notes_of(tune("^F f F-|F F")), "F#4:1/8 F#5:1/8 F#4:1/8 F#4:1/8 F4:1/8");
  EXPECT_EQ(notes_of(tune("%%propagate-accidentals octave\n^F f")), "F#4:1/8 F5:1/8");
}

TEST(AbcReader, ReadsTupletsAndBrokenRhythm) {
  EXPECT_EQ(notes_of(tune("(3CDE (3:2:2C2D C>{g}D C<<D")),
            "C4:1/12 D4:1/12 E4:1/12 C4:1/6 D4:1/12 C4:3/16 G5:0 D4:1/16 C4:1/32 D4:7/32");
  EXPECT_EQ(tune("(5CDEFG", "M:6/8\nK:C").bars[0].length, Fraction(3, 8));
}

TEST(AbcReader, ALengthThatNoNoteHasIsTied) { EXPECT_EQ(body_of(tune("C5 D E F|")), "C4- C D E F |"); }

TEST(AbcReader, SharesVoicesAmongStaves) {
  const Score score = tune("[V:B] C,8|\n[V:S] e8|\n[V:A] G4 & E8|", "L:1/8\n%%score {(S A) | B}\nV:B clef=bass\nK:C");
  EXPECT_EQ(notes_of(score), "E4:1 G4:1/2 E5:1 | C3:1");
  EXPECT_EQ(score.parts.size(), 1);
  EXPECT_EQ(score.bars[0].staves[1].clefs[0].to, Clef('F', 4));
}

TEST(AbcReader, AnOverlayMayOutlastItsVoice) { EXPECT_EQ(notes_of(tune("(&C8 & E8 | F8 |")), "C4:1 E4:1 F4:1"); }

TEST(AbcReader, AVoiceThatJoinsLateStartsThere) {
  const Score score = tune("%%score 1\nV:1\nc8|\n%%score 1 2\nV:1\nd8|\nV:2\nD8|");
  EXPECT_TRUE(score.bars.at(0).staves.at(1).voices.empty());
  EXPECT_EQ(score.bars.at(1).staves[1].voices.size(), 1);
}

TEST(AbcReader, AlignsLyricsWithNotes) {
  const std::string text = "C D E z F G | A B c2 z4 |\nw:Hal-le-lu _ a~b * r\\-x\nw:* * Zo\\\"e | end";
  EXPECT_EQ(body_of(tune(text)), "C D E z F G | A B c2 z4 |\nw:Hal-le-lu _ a~b * r\\-x\nw:* * Zoë * * end");
}

TEST(AbcReader, NamesTheLineAndTheCause) {
  EXPECT_EQ(error_of([] { tune("CDEF|\n[CE|"); }), "line 6: A chord has no closing \"]\".");
  EXPECT_EQ(error_of([] { tune("C0/0"); }), "line 5: A note has an impossible length.");
  EXPECT_EQ(error_of([] { tune("C", "K:Q"); }), "line 2: \"Q\" is not a key.");
  EXPECT_EQ(error_of([] { tune("(3(3(3(3(3(3(3(3(3C"); }), "line 5: Tuplets are nested more than 8 deep.");
  EXPECT_EQ(error_of([] { read_score("Dear all,\n", Format::abc); }), "There is no tune: each starts with an X: line.");
  EXPECT_EQ(tune("C#D").left_out, std::set<std::string>{"stray \"#\" on line 5"});
}

TEST(AbcReader, OneBadTuneDoesNotCostItsBook) {
  std::vector<std::string> skipped;
  EXPECT_EQ(read_scores("X:1\nK:C\n{C|\n\nX:2\nK:C\nD|\n", Format::abc, &skipped).size(), 1);
  EXPECT_EQ(skipped, std::vector<std::string>{"line 3: Grace notes have no closing \"}\"."});
}

TEST(AbcReader, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = normal("X:1\nT:Zoë\nK:G\nGA|\nBc|\n\nX:2\nT:Two\nK:D\nDE|\n");
  for (const char* text : {
           "\xEF\xBB\xBFX:1\r\nT:Zoë\r\nK:G\r\nGA|\r\nBc|\r\n\r\nX:2\r\nT:Two\r\nK:D\r\nDE|",
           "X:1\rT:Zo\xEB\rK:G\rGA|\rBc|\rX:2\rT:Two\rK:D\rDE|\r",
           "My tunes\n\nX: 1\n\nT: Zo&euml;\nK: G major % key\n  GA|  \n\nBc|\n\nA bad egg played this | "
           "often.\n\nX:2\nT:Two\nK:Bm\nDE|\n\nThe end\n",
           "T:Zoë\nK:\u00A0G\nGA\u00A0|\nBc|\n\nT:Two\nK:D\nDE|\n",
       }) {
    EXPECT_EQ(normal(text), clean);
  }
}

TEST(AbcWriter, WritesWhatIsInNormalFormUnchanged) {
  const std::string text =
      "%abc-2.1\nX:7\nT:One\nT:Other\nC:Anon\nR:reel\nM:C|\nL:1/8\nQ:1/2=90\nK:D\nP:A\n"
      "|: \"D\"~A2 FA (3Bcd \"^slow\"!trill!e>f |1 {/g}(a2 .g)uf [DF]2- [DF]2 :|2 !fermata!d8 ||\n"
      "Z2 |\\\nM:3/4\nK:F\n!p!AB !style=x!cd z2 |]\nW:Words\n";
  EXPECT_EQ(normal(text), text);
}

TEST(AbcWriter, TheUnitIsTheCommonestLengthOrTheShorterOfTwo) {
  EXPECT_TRUE(contains(write_score(tune("C2 D2 E2 FG|"), Format::abc), "L:1/4\nK:C\nC D E F/G/ |"));
  EXPECT_TRUE(contains(write_score(tune("C2 D2 FG|"), Format::abc), "L:1/8\n"));
  EXPECT_TRUE(contains(write_score(tune("C3/2D/ E3/2F/ G2|"), Format::abc), "L:1/8\nK:C\nC>D E>F G2 |"));
}

TEST(AbcWriter, AnAccidentalIsLeftOutOnlyWhereAllProgramsAgree) {
  EXPECT_EQ(body_of(kern_melody("*M4/4 =1 4f# 4f# 4ff 4f#[ =2 4f#] 4f 4a-+4cc 4a- ==")),
            "^F F =f ^F- | ^F =F [_Ac] _A |]");
}

TEST(AbcWriter, TextStaysText) {
  Score score = kern_melody("4c");
  score.title = "100% \\'e &amp;\nK:G";
  score.composer = "| x";
  score.bars[0].staves[0].directions = {{0, Direction::Kind::words, "\"CDE\" % \\"}};
  score.bars[0].staves[0].voices[0][0].lyrics = {{"a-b_c*d|e~f \\"}};
  const Score read = read_score(write_score(score, Format::abc), Format::abc);
  EXPECT_EQ(read.title, "100% \\'e &amp; K:G");
  EXPECT_EQ(read.composer, score.composer);
  EXPECT_EQ(read.bars[0].staves[0].directions.at(0).text, score.bars[0].staves[0].directions[0].text);
  EXPECT_EQ(read.bars[0].staves[0].voices[0][0].lyrics.at(0).text, "a-b_c*d|e~f \\");
  EXPECT_EQ(notes_of(read), "C4:1/4");
}

TEST(AbcWriter, NamesWhatItCannotHold) {
  EXPECT_EQ(losses_in(kern_melody("*cue 4c"), Format::abc), std::set<std::string>{"cue size"});
  EXPECT_TRUE(losses_in(kern_melody("(4c[ 4c])"), Format::abc).empty());
}

TEST(AbcValidation, NamesLineBarAndCause) {
  EXPECT_EQ(validate("X:1\nM:2/4\nL:1/4\nK:C\nC|DE|\nF|GA|B#|]\n", Format::abc),
            (std::vector<std::string>{"line 6, bar 3: The bar is too short: 1 of 2 beats.",
                                      "line 6, bar 5: \"#\" means nothing here."}));
}

TEST(Tunes, AreJoinedUnderTheirTitles) {
  const Score score = read_score("X:1\nT:One\nK:G\n(FG)|\n\nX:2\nT:Two\nK:C\n(FG)|\n", Format::abc);
  EXPECT_EQ(notes_of(score), "F#4:1/8 G4:1/8 F4:1/8 G4:1/8");
  EXPECT_EQ(score.bars[1].staves[0].directions.at(0).text, "Two");
  EXPECT_NE(score.bars[0].staves[0].voices[0][0].slur_starts, score.bars[1].staves[0].voices[0][0].slur_starts);
}

}  // namespace
}  // namespace primavista
