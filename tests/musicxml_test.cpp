#include <gtest/gtest.h>

#include "base/text.h"
#include "support.h"

namespace primavista {
namespace {

Score one_bar(const std::string& attributes, const std::string& music) {
  return read_score(concat(R"(<score-partwise><part id="P1"><measure number="7"><attributes>)", attributes,
                           "</attributes>", music, "</measure></part></score-partwise>"),
                    Format::musicxml);
}

std::string note(const char* step, int duration, const std::string& more = "", const char* first = "") {
  return concat("<note>", first, "<pitch><step>", step, "</step><octave>4</octave></pitch><duration>", duration,
                "</duration>", more, "</note>");
}

TEST(MusicXmlReader, FollowsChordsBackupsAndStaves) {
  const Score score = one_bar("<divisions>2</divisions><staves>2</staves>",
                              note("E", 2, "<voice>1</voice>") + note("G", 2, "<voice>1</voice>", "<chord/>") +
                                  "<backup><duration>2</duration></backup><forward><duration>1</duration></forward>" +
                                  note("C", 1, "<voice>5</voice><staff>2</staff>"));
  EXPECT_EQ(notes_of(score), "E4:1/4 G4:1/4 | C4:1/8");
  EXPECT_EQ(score.bars[0].staves[1].voices[0][0].onset, Fraction(1, 8));
}

TEST(MusicXmlReader, RoundedTupletsBecomeExact) {
  const std::string third = note("C", 85,
                                 "<type>eighth</type><time-modification><actual-notes>3</actual-notes><normal-notes>2</"
                                 "normal-notes></time-modification>");
  EXPECT_EQ(one_bar("<divisions>256</divisions>", third + third + third).bars[0].length, Fraction(1, 4));
}

TEST(MusicXmlReader, NamesThePlaceAndTheCause) {
  EXPECT_EQ(error_of([] { one_bar("", note("H", 1)); }), "part P1, bar 7: A note has no <step> from A to G.");
  EXPECT_EQ(error_of([] { one_bar("<divisions>0</divisions>", ""); }), "part P1, bar 7: <divisions> cannot be 0.");
  EXPECT_TRUE(error_of([] {
                read_score("<a>\n<b></a>", Format::musicxml);
              }).starts_with("line 2: This is not well-formed XML"));
}

TEST(MusicXmlWriter, WritesWhatIsHeardAndWhatIsSeen) {
  const std::string text = write_score(kern_melody("[8f#L 8f#]J"), Format::musicxml);
  for (const char* element : {"<alter>1</alter>", "<accidental>sharp</accidental>", R"(<tie type="start")",
                              R"(<tied type="stop")", R"(<beam number="1">begin</beam>)"}) {
    EXPECT_TRUE(contains(text, element)) << element;
  }
}

TEST(MusicXmlWriter, TextStaysText) {
  Score score = kern_melody("4c");
  score.title = "</work-title><script>&";
  const std::string text = write_score(score, Format::musicxml);
  EXPECT_FALSE(contains(text, "<script>"));
  EXPECT_EQ(read_score(text, Format::musicxml).title, score.title);
}

TEST(MusicXmlWriter, EverythingSurvivesARoundTrip) {
  for (int seed = 0; seed < 60; ++seed) {
    const Score score = random_score(seed), read = read_score(write_score(score, Format::musicxml), Format::musicxml);
    EXPECT_EQ(timeline_of(read), timeline_of(score)) << "seed " << seed;
    const std::string second = write_score(read, Format::musicxml);
    EXPECT_EQ(write_score(read_score(second, Format::musicxml), Format::musicxml), second) << "seed " << seed;
  }
}

}  // namespace
}  // namespace primavista
