#include <gtest/gtest.h>

#include <regex>

#include "base/files.h"
#include "base/text.h"
#include "scores.h"

namespace primavista {
namespace {

// What follows the header, spelled as kern() takes it.
std::string body_of(const Score& score) {
  std::string text = write_score(score, Format::kern);
  text.erase(0, text.find("*clef"));
  std::ranges::replace(text, ' ', '+');
  std::ranges::replace(text, '\t', '&');
  std::ranges::replace(text, '\n', ' ');
  return std::string(trim(text));
}

TEST(KernReader, ReadsPitchesAndLengths) {
  EXPECT_EQ(notes_of(kern_melody("4c 8.BB- 16ccc## 8dq 12e+12g 3%2f 0A")),
            "C4:1/4 Bb2:3/16 C##6:1/16 D4:0 E4:1/12 G4:1/12 F4:2/3 A3:2");
}

TEST(KernReader, TheRightmostSpineIsTheTopStaff) {
  EXPECT_EQ(notes_of(kern("*clefF4&*clefG2 2C&4e .&4g")), "E4:1/4 G4:1/4 | C3:1/2");
}

TEST(KernReader, AVoiceMayBeginInMidBar) {
  const Score score = kern_melody("*M3/4 4c *^ 4g&2e 4a&. *v&*v =");
  ASSERT_EQ(score.bars[0].staves[0].voices.size(), 2);
  EXPECT_EQ(score.bars[0].staves[0].voices[1][0].onset, Fraction(1, 4));
}

TEST(KernReader, AChordOfMixedValuesKeepsThemAll) {
  EXPECT_EQ(notes_of(kern_melody("4g+2c 4a")), "C4:1/2 G4:1/4 A4:1/4");
}

TEST(KernReader, ReadsAnyLineEndsAndAByteOrderMark) {
  const std::string clean = read_file(kRoot / "examples/minuet.krn");
  for (const char* end : {"\r\n", "\r", "\n\n"}) {
    const std::string saved = "\xEF\xBB\xBF" + std::regex_replace(clean, std::regex("\n"), end);
    EXPECT_EQ(write_score(read_score(saved, Format::kern), Format::kern),
              write_score(read_score(clean, Format::kern), Format::kern));
  }
}

TEST(KernReader, NamesTheLineAndTheCause) {
  EXPECT_EQ(error_of([] { kern("4c&4d 4e"); }), "line 3: There are 1 fields for 2 spines.");
  EXPECT_EQ(error_of([] { kern("2c&4d 4e&4f"); }),
            "line 3: \"4e\" starts before the previous note of its spine has ended.");
  EXPECT_EQ(error_of([] { kern("4c d"); }), "line 3: \"d\" has no duration.");
  EXPECT_EQ(error_of([] { kern("*M0/4"); }), "line 2: The meter 0/4 is impossible.");
  EXPECT_EQ(error_of([] { read_score("", Format::kern); }), "There is no **kern spine.");
}

TEST(KernWriter, WritesWhatIsInNormalFormUnchanged) {
  for (const char* body : {
           "*clefG2 *k[f#] *M2/4 8d =1 8.g(L 16f#Jk 12a'L 12b' 12cc')J =2:|! 8ddq 2g[+2b =3 4g] 4r; == *-",
           "*clefF4 *M4/4 *met(c) =1- *^ 2c&1C 4ryy&. 4Bn&. *v&*v *clefC4 =2|| *k[b-] 1r = *-",
           "*clefF4&*clefG2 *M1/4&*M1/4 =1-&=1- *&*8va 4C&8ccccL .&8ddddJ *&*X8va =&= *-&*-",
       }) {
    EXPECT_EQ(body_of(kern(body)), body);
  }
}

TEST(KernWriter, ANoteThatOutlastsItsBarStretchesIt) {
  const Score score = kern_melody("4g+2c = 4a =");
  EXPECT_EQ(notes_of(read_score(write_score(score, Format::kern), Format::kern)), "C4:1/2 G4:1/4 A4:1/4");
}

TEST(KernWriter, AHiddenTupletIsNeverOneRest) {
  EXPECT_TRUE(contains(body_of(kern_melody("*^ 12cc&12ryy 6dd&8.c 8ee&. .&48ryy .&12ryy *v&*v")), "24ryy"));
}

TEST(KernWriter, TextCannotBreakALineOrAField) {
  Score score = kern_melody("4c");
  score.title = "One\n*-\ttwo";
  score.bars[0].staves[0].voices[0][0].lyrics = {{"*v"}};
  const Score read = read_score(write_score(score, Format::kern), Format::kern);
  EXPECT_EQ(read.title, "One *- two");
  EXPECT_EQ(read.bars[0].staves[0].voices[0][0].lyrics.at(0).text, "*v");
}

std::string normal(const std::string& text) { return body_of(kern_melody(text)); }

TEST(KernReader, ASpineMayBeAddedPartWay) {
  EXPECT_EQ(notes_of(read_score("**kern\n4c\n*+\n*\t**kern\n4d\t4g\n*-\t*-\n", Format::kern)),
            "G4:1/4 | C4:1/4 D4:1/4");
}

TEST(KernReader, ASplitSpineNeedNotWaitForItsNote) {
  EXPECT_EQ(notes_of(kern("1C&2c *^&* .&2E&2d")), "C4:1/2 D4:1/2 | C3:1 E3:1/2");
}

TEST(KernReader, AUnitOfZeroIsABreve) { EXPECT_EQ(kern("*M2/0 0c 0d").bars[0].meter, Meter(4, 1)); }

TEST(KernReader, OneLAndOneJStandForAllBeams) {
  EXPECT_EQ(normal("16cL 16d 16e 16fJ"), normal("16cLL 16d 16e 16fJJ"));
  EXPECT_NE(normal("16cLK 8d 16eJk"), normal("16cLL 16d 16eJJ"));
}

TEST(KernReader, ABeamThatEndsOnARestGoesNoFurther) {
  EXPECT_EQ(normal("8cL 8d 8rJ 8rL 8e 8fJ"), "*clefG2 =1- 8cL 8d 8rJ 8rL 8e 8fJ = *-");
  EXPECT_EQ(normal("8cL 8dJ 8ryy 8eL 8fJ"), normal("8cL 8d 8ryyJ 8eL 8fJ"));
}

TEST(KernReader, RepeatedNotesUnderTremoloAreOneNote) {
  EXPECT_EQ(normal("*tremolo 16cLL 16c 16c 16cJJ 16cLL 16e 16c 16eJJ *Xtremolo"), normal("4c@16@ 8c@@16@@L 8e@@16@@J"));
  EXPECT_EQ(notes_of(kern("*tremolo 16cLL 16c 16c 16cJJ")), "C4:1/4");
}

TEST(KernWriter, KeepsWordsChordsHeadsAndSigns) {
  const std::string text =
      "**kern\t**dynam\t**mxhm\n*part1\t*part1\t*part1\n*staff1\t*staff1\t*staff1\n*clefG2\t*\t*\n*M1/"
      "4\t*\t*\n=1-\t=1-\t=1-\n"
      "*cue\t*\t*\n*MM90\t*\t*\n!LO:N:head=x\t!\t!LO:H:t=Bb7b9\n!LO:TX:b:t=a&colon; b\t!\t!\n!LO:TX:a:t=[segno]\t!\t!\n"
      "4c@32@O\tp\tB- dominant\n*Xcue\t*\t*\n=2\t=2\t=2\n*rep\t*\t*\n4c\t.\tF# "
      "minor/A\n*Xrep\t*\t*\n==\t==\t==\n*-\t*-\t*-\n!!!YEC: Free\n";
  const Score score = read_score(text, Format::kern);
  EXPECT_EQ(write_score(score, Format::kern), text);
  EXPECT_EQ(score.bars[0].staves[0].directions[0].text, "Bb7b9");
  EXPECT_EQ(score.bars[1].staves[0].directions[0].text, "F#m/A");
  EXPECT_EQ(score.bars[1].staves[0].repeats, 1);
  EXPECT_EQ(score.bars[0].staves[0].voices[0][0].tremolo_strokes, 3);
  EXPECT_TRUE(score.left_out.empty());
}

// The examples of Transcoda's passes.
TEST(KernNormalForm, GivesTwoSpellingsTheSameBytes) {
  for (const auto& [one, other] : std::initializer_list<std::pair<const char*, const char*>>{
           {"*rscale:2 8a", "4a"},
           {"8qr 4a", "4a"},
           {"*M3/8 = 8a = 4.a", "*M3/8 8a = 4.a"},
           {"4a . 4b", "4a 4b"},
           {"4a ==:|!", "4a =:|!"},
           {"*^ 4a&4f *v&*v = *^ 4a&4f", "*^ 4a&4f =&= 4a&4f"},
           {"4a *^ 4b&4f", "*^ 4a&4ryy 4b&4f"},
           {"*^ 4b&4f *v&*v 4a", "*^ 4b&4f 4a&4ryy"},
           {"*met(c) *M4/4 1a", "*met(c) 1a"},
           {"*M3/8 *clefC3 4.a", "*clefC3 *M3/8 4.a"},
           {"L(8b- 8aJ)", "8b-(L 8a)J"},
           {"8qd 4c", "8dq 4c"},
           {"8bL+8g+8d 8aJ", "8d+8g+8bL 8aJ"},
           {"*^ *clefC3&*clefC3 4a&4f", "*clefC3 *^ 4a&4f"},
           {"4a#n", "4an"},
           {"4bvu", "4bv"},
           {"4b[ 4b__ 4b]", "4b[ 4b_ 4b]"},
           {"4a[] (4a) 4b 4c)", "4a 4a 4b 4c"},
           {"*^ 4f&4a 4g&4b", "*^ 4a&4f 4b&4g"},
           {"*^ 4f&4a 4a&4f", "*^ 4a&4f 4f&4a"},
       }) {
    EXPECT_EQ(normal(one), normal(other));
  }
}

TEST(KernNormalForm, TheReducedTargetDropsWhatIsNotLearned) {
  EXPECT_EQ(write_reduced_kern(kern_melody("*M4/4 *met(c) =1 !LO:TX:t=dolce (4e'/ 4f#X;) 4ryy 4r; =2|! 1gT ==")),
            "**kern\n*clefG2\n*met(c)\n4e(\n4f#;)\n4r\n4r\n=\n1gt\n==\n*-\n");
}

std::string faults_in(std::string text) {
  std::ranges::replace(text, ' ', '\n');
  std::ranges::replace(text, '&', '\t');
  std::string all;
  for (const std::string& fault : validate(text, Format::kern)) all += fault;
  return all;
}

TEST(KernValidation, PassesPickupsAndBarsSplitAtARepeat) {
  EXPECT_EQ(faults_in("**kern *clefG2 *M3/4 4c =1 2.d =2 2e =:|!|: 4f =3 2.g =4 2a == *-"), "");
  EXPECT_EQ(validate(kRoot / "examples/minuet.krn").size(), 0);
}

TEST(KernValidation, NamesLineBarAndCause) {
  const std::string start = "**kern *clefG2 *M2/4 =1 2c =2 ";
  EXPECT_EQ(faults_in(start + "4c =3 2c *-"), "line 7, bar 2: The bar is too short: 1 of 2 beats.");
  EXPECT_EQ(faults_in(start + "2c 8d *-"), "line 7, bar 2: The bar is too long: 2.5 of 2 beats.");
  EXPECT_EQ(faults_in(start + "2c&2d *-"), "line 7, bar 2: There are 2 fields for 1 spines.");
  EXPECT_EQ(faults_in(start + "2c### *-"), "line 7, bar 2: \"2c###\" has three equal accidentals.");
  EXPECT_EQ(faults_in(start + "2ccccccc *-"), "line 7, bar 2: \"2ccccccc\" has an impossible pitch.");
  EXPECT_EQ(faults_in(start + "4%2c *-"), "line 7, bar 2: \"4%2c\" has a rational duration.");
  EXPECT_EQ(faults_in(start + "2c"), "line 7, bar 2: The spines have no closing *- line.");
  EXPECT_EQ(faults_in(start + "*v 2c *-"), "line 7, bar 2: A *v has no neighbour to join.");
  EXPECT_EQ(faults_in("**kern 2c *-"), "line 2, bar 1: A spine has no clef before its first note.");
  EXPECT_EQ(faults_in("!!!COM:\xE9 **kern *clefG2 2c *-"), "line 1: This is not UTF-8.");
  EXPECT_EQ(faults_in("**kern&**kern *clefF4&*clefG2 4C&4c .&4d *-&*-"),
            "line 4, bar 1: A spine has nothing where its last note has ended.");
}

}  // namespace
}  // namespace primavista
