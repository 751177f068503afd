#include <gtest/gtest.h>

#include <regex>

#include "base/files.h"
#include "base/text.h"
#include "support.h"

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
  EXPECT_EQ(error_of([] { kern("*M3/0"); }), "line 2: The meter 3/0 is impossible.");
  EXPECT_EQ(error_of([] { read_score("", Format::kern); }), "There is no **kern spine.");
}

TEST(KernWriter, WritesWhatIsInNormalFormUnchanged) {
  for (const char* body : {
           "*clefG2 *k[f#] *M2/4 8d =1 (8.gL 16f#Jk 12a'L 12b' 12cc')J =2:|! 8ddq [2g+2b =3 4g] 4r; == *-",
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

TEST(KernWriter, NotesSurviveARoundTrip) {
  for (int seed = 0; seed < 60; ++seed) {
    const Score score = random_score(seed);
    EXPECT_EQ(timeline_of(read_score(write_score(score, Format::kern), Format::kern)), timeline_of(score))
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace primavista
