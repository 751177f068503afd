#include <gtest/gtest.h>

#include <map>

#include "score/repeats.h"
#include "scores.h"

namespace primavista {
namespace {

Score tune(const std::string& body) { return read_score("X:1\nM:1/4\nL:1/4\nK:C\n" + body + '\n', Format::abc); }

std::string played(const std::string& body) {
  const Score score = tune(body);
  std::string letters;
  for (const Passage passage : order_of_playing(score))
    letters += "CDEFGAB"[score.bars[passage.bar].staves[0].voices[0][0].notes[0].pitch.step()];
  return letters;
}

// Each track's notes, as "key:start-end" in ticks, with "|" after each track.
std::string notes_in(std::string_view file) {
  const auto byte = [&] { return static_cast<unsigned char>(std::exchange(file, file.substr(1)).at(0)); };
  const auto number = [&] {
    int value = 0;
    for (int next = 0x80; next >= 0x80; value = value << 7 | (next & 0x7F)) next = byte();
    return value;
  };
  std::string notes;
  for (file.remove_prefix(14); file.starts_with("MTrk"); notes += '|') {
    file.remove_prefix(8);
    std::map<int, int> starts;
    for (int now = 0, status = 0, first = 0; status != 0xFF || first != 0x2F;) {
      now += number();
      status = byte();
      first = byte();
      file.remove_prefix(status == 0xFF ? number() : status >> 4 != 0xC);
      if (status >> 4 == 9) starts[first] = now;
      if (status >> 4 == 8) notes += concat(first, ':', starts.at(first), '-', now, ' ');
    }
  }
  return notes;
}

std::string midi(const std::string& body) { return notes_in(write_score(tune(body), Format::midi)); }

TEST(Playing, FollowsRepeatsAndEndings) {
  EXPECT_EQ(played("C|:D|E:|F|"), "CDEDEF");
  EXPECT_EQ(played("C:|D:|"), "CCDD");
  EXPECT_EQ(played("|:C|1D:|2E||:F|1G:|2A|]"), "CDCEFGFA");
  EXPECT_EQ(played("|:C|1,3D:|2E:|4F|]"), "CDCECDCF");
}

TEST(Playing, LosesNoBarToAMissingSign) { EXPECT_EQ(played("C|1D|2E||F|"), "CDEF"); }

TEST(MidiWriter, EachPartHasATrackAtTheHeardPitch) {
  EXPECT_EQ(midi("V:1 transpose=-2\nd|\nV:2\nC/E/|"), "|72:0-480 |60:0-240 64:240-480 |");
}

TEST(MidiWriter, ATieSoundsOnceEvenIntoASecondEnding) { EXPECT_EQ(midi("|:C-|1C:|2C|]"), "|60:0-960 60:960-1920 |"); }

TEST(MidiWriter, AGraceNoteComesBeforeTheBeat) { EXPECT_EQ(midi("D|{D}C|"), "|62:0-420 62:420-480 60:480-960 |"); }

TEST(MidiWriter, HoldsTheTempo) {
  EXPECT_TRUE(contains(write_score(tune("Q:3/8=40\nC|"), Format::midi), "\xFF\x51\x03\x0F\x42\x40"));
}

}  // namespace
}  // namespace primavista
