#include <gtest/gtest.h>

#include "base/text.h"
#include "scores.h"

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
  EXPECT_EQ(error_of([] { one_bar("", note("H", 1)); }), "line 1, bar 7: A note has no <step> from A to G.");
  EXPECT_EQ(error_of([] { one_bar("<divisions>0</divisions>", ""); }), "line 1, bar 7: <divisions> cannot be 0.");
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

TEST(MusicXmlReader, MendsWhatExportersGetWrong) {
  EXPECT_EQ(
      notes_of(one_bar(
          "", "<note><pitch><step>F</step><alter>9</alter><octave>3</octave></pitch><duration>1</duration></note>")),
      "B###3:1/4");
  const Score score = one_bar("", note("C", -142) + note("D", 1));
  EXPECT_EQ(notes_of(score), "C4:0 D4:1/4");
  EXPECT_FALSE(score.left_out.empty());
}

TEST(MusicXmlWriter, HalfOfATremoloIsNoTuplet) {
  EXPECT_FALSE(contains(write_score(kern_melody("4c@@16@@ 4d"), Format::musicxml), "<time-modification>"));
}

TEST(MusicXmlWriter, HiddenRestsHaveWholeDurations) {
  const Score score = kern_melody("12c 12ryy 12d");
  const std::string text = write_score(score, Format::musicxml);
  EXPECT_FALSE(contains(text, "<duration>0<"));
  EXPECT_EQ(timeline_of(read_score(text, Format::musicxml)), timeline_of(score));
}

TEST(MusicXmlReader, FillsTheBarsUnderARepeatSign) {
  const Score score = one_bar(
      "",
      note("C", 4) +
          R"(</measure><measure><attributes><measure-style><measure-repeat type="start">1</measure-repeat></measure-style></attributes><note><rest/><duration>4</duration></note>)");
  EXPECT_EQ(notes_of(score), "C4:1 C4:1");
  EXPECT_EQ(read_score(write_score(score, Format::musicxml), Format::musicxml).bars[1].staves[0].repeats, 1);
}

TEST(MusicXmlReader, SpellsChordSymbols) {
  const Score score = one_bar("",
                              "<harmony><root><root-step>B</root-step><root-alter>-1</root-alter></"
                              "root><kind>dominant</kind><bass><bass-step>D</bass-step></bass>"
                              "<degree><degree-value>9</degree-value><degree-alter>-1</degree-alter><degree-type>add</"
                              "degree-type></degree></harmony>" +
                                  note("C", 1));
  EXPECT_EQ(score.bars[0].staves[0].directions.at(0).text, "Bb7b9/D");
  EXPECT_TRUE(contains(write_score(score, Format::musicxml), R"(<kind text="7b9">dominant</kind>)"));
}

TEST(MusicXmlReader, SurvivesDeepNesting) {
  std::string deep;
  for (int i = 0; i < 200'000; ++i) deep += i < 100'000 ? "<a>" : "</a>";
  EXPECT_EQ(notes_of(one_bar("", deep + note("C", 1))), "C4:1/4");
}

TEST(Mxl, StartsWithItsTypeAndRefusesDamage) {
  const std::string bytes = write_score(kern_melody("4c"), Format::mxl);
  EXPECT_EQ(bytes.substr(30, 8), "mimetype");
  EXPECT_EQ(notes_of(read_score(bytes, Format::mxl)), "C4:1/4");
  EXPECT_TRUE(
      error_of([&] { read_score(bytes.substr(0, 200), Format::mxl); }).starts_with("This is not a sound .mxl archive"));
}

}  // namespace
}  // namespace primavista
