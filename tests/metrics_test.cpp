#include "primavista/metrics.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "metrics/distance.h"
#include "metrics/tedn.h"
#include "primavista/formats.h"

namespace primavista {
namespace {

// A space ends a line, "&" stands for a tab and "+" for the space within a chord.
Score in_two_four(std::string body, const std::string& header = "**kern *clefG2 *k[] *M2/4") {
  body = header + ' ' + body + (header.find('&') == std::string::npos ? " *- " : " *-&*- ");
  std::ranges::replace(body, ' ', '\n');
  std::ranges::replace(body, '&', '\t');
  std::ranges::replace(body, '+', ' ');
  return read_score(body, Format::kern);
}

const Score& minuet() {
  static const Score score = read_score(std::filesystem::path(PRIMAVISTA_ROOT "/examples/minuet.krn"));
  return score;
}

TEST(OmrNed, EqualsMusicdiffOnItsTwelveVectors) {
  const std::vector<std::tuple<std::string, std::string, int, int, int>> vectors = {
      {"4c 4d =", "4c 4e =", 8, 8, 4},
      {"4c 4d =", "4c 4d# =", 8, 9, 1},
      {"4c 4d =", "8c 4d =", 8, 9, 5},
      {"8cL 8dJ 4r =", "8c 8d 4r =", 12, 12, 2},
      {"8cL+8e 8d+8fJ 4r =", "8cL 8dJ 4r =", 18, 12, 6},
      {"12cL 12d 12eJ 4r =", "12cL 12d 12eJ 4r =", 21, 21, 0},
      {"8.cL 16dJk 8r 8e =", "4c 4d =", 18, 8, 14},
      {"4c( 4d) =", "4c 4d =", 9, 8, 1},
      {"8eq 4c 4d =", "4c 4d =", 13, 8, 5},
      {"4c 4d =:|!", "4c 4d ==", 10, 9, 3},
      {"*^ 2e&4c .&4d *v&*v =", "*^ 4c&2e 4d&. *v&*v =", 10, 10, 0},
      {"4c = 2d =", "2d =", 8, 6, 6},
  };
  for (const auto& [truth, prediction, true_symbols, predicted_symbols, distance] : vectors) {
    const ErrorCount count = compare(in_two_four(truth), in_two_four(prediction))[Metric::omr_ned];
    EXPECT_EQ(compare(in_two_four(truth), {})[Metric::omr_ned].size, true_symbols) << truth;
    EXPECT_EQ(count.size, true_symbols + predicted_symbols) << truth;
    EXPECT_EQ(count.edits, distance) << truth << " against " << prediction;
  }
}

TEST(OmrNed, ChargesEachEditToItsKindOfSymbol) {
  const Errors errors = compare(in_two_four("(4c# 4d') =:|!"), in_two_four("4c 4d ="));
  EXPECT_EQ(errors[SymbolKind::accidental].edits, 1);
  EXPECT_EQ(errors[SymbolKind::slur].edits, 1);
  EXPECT_EQ(errors[SymbolKind::mark].edits, 1);
  EXPECT_EQ(errors[SymbolKind::barline].edits, 2);
  EXPECT_EQ(errors[SymbolKind::note].size, 8);
  EXPECT_EQ(errors[Metric::omr_ned].edits, 5);
}

TEST(OmrNed, CountsTheCharactersOfLyrics) {
  const std::string header = "**kern&**text *clefG2&* *M2/4&*";
  const Errors errors = compare(in_two_four("4c&Hü- 4d&-gel", header), in_two_four("4c&Hu- 4d&.", header));
  EXPECT_EQ(errors[SymbolKind::lyric].size, 5 + 6 + 5);
  EXPECT_EQ(errors[SymbolKind::lyric].edits, 1 + 6);
}

TEST(Metrics, AreZeroForTheSameMusicInAnotherFormat) {
  const Errors errors = compare(minuet(), read_score(write_score(minuet(), Format::musicxml), Format::musicxml));
  EXPECT_TRUE(errors.measured.all());
  for (const ErrorCount& count : errors.counts) {
    EXPECT_EQ(count.edits, 0);
    EXPECT_GT(count.size, 100);
  }
}

TEST(Metrics, AreWhollyWrongForAMissingPrediction) {
  for (const ErrorCount& count : compare(minuet(), {}).counts) EXPECT_EQ(count.percent(), 100);
}

TEST(Metrics, TellAWrongLengthFromAWrongPitch) {
  const Errors errors = compare(in_two_four("4c 4d = 4e 4f ="), in_two_four("4c 4dd = 4e 8f 8r ="));
  EXPECT_EQ(errors[Metric::note].percent(), 50);
  EXPECT_EQ(errors[Metric::pitch].percent(), 25);
  EXPECT_EQ(errors[Metric::cer].edits, 1 + 1 + 3);
  EXPECT_EQ(errors[Metric::ser].edits, 3);
  EXPECT_EQ(errors[Metric::ler].edits, 3);
}

TEST(Metrics, AMissedStaffCostsItsNotesAndNoMore) {
  const Score truth = in_two_four("4c&2g 4d&. =&=", "**kern&**kern *M2/4&*M2/4");
  EXPECT_EQ(compare(truth, in_two_four("4c 4d ="))[Metric::note].edits, 1);
}

TEST(Tedn, CostsWhatItsDefinitionSays) {
  const auto part = [](const std::string& bar) { return "<s><part><measure>" + bar + "</measure></part></s>"; };
  const auto note = [](const std::string& step, const std::string& more = "") {
    return "<note><pitch><step>" + step + "</step></pitch><duration>1</duration>" + more + "</note>";
  };
  const std::string truth = part(note("C") + note("D", "<dot/>"));
  EXPECT_EQ(tedn(truth, truth)->size, 2 + 5 + 6);
  EXPECT_EQ(tedn(truth, part(note("E") + note("D", "<dot/>")))->edits, 1);
  EXPECT_EQ(tedn(truth, part(note("C", "<type>half</type><stem>up</stem>") + note("D")))->edits, 2 + 1);
  EXPECT_EQ(tedn(truth, part(note("C")))->edits, 6);
  EXPECT_EQ(tedn(part(note("C")), truth)->edits, 2);
  EXPECT_EQ(tedn(truth, part("<print/><x>" + note("C") + note("D", "<dot/>") + "</x>"))->edits, 1);
  std::string many;
  for (int i = 0; i < kMostTreeNodes; ++i) many += "<a/>";
  EXPECT_FALSE(tedn(truth, part(many)));
}

TEST(Distance, FastWaysAgreeWithThePlainTable) {
  for (int round = 0; round < 60; ++round) {
    std::mt19937 random(round);
    const auto sequence = [&] {
      std::vector<int> items(random() % 200);
      for (int& item : items) item = static_cast<int>(random() % (2 + round % 9));
      return items;
    };
    const std::vector<int> a = sequence(), b = sequence();
    const auto least = [&](int change) {
      const auto cost = [&](Step step) { return step.a < 0 || step.b < 0 ? 1 : change * (a[step.a] != b[step.b]); };
      int total = 0;
      for (const Step step : align(count_of(a), count_of(b), cost, 200)) total += cost(step);
      return total;
    };
    EXPECT_EQ(levenshtein(a, b), least(1));
    EXPECT_GE(levenshtein(a, b, 3), least(1));
    const std::vector<Step> common = common_items(a, b);
    EXPECT_EQ(count_of(a) + count_of(b) - 2 * count_of(common), least(2));
    for (const Step step : common) EXPECT_EQ(a[step.a], b[step.b]);
  }
}

TEST(Distance, LongSequencesStayExactNearTheDiagonal) {
  std::vector<int> a(20'000), b;
  std::iota(a.begin(), a.end(), 0);
  std::ranges::copy_if(a, std::back_inserter(b), [](int item) { return item % 10 != 0; });
  EXPECT_EQ(levenshtein(a, b, 50), 2000);
  EXPECT_EQ(common_items(a, b).size(), b.size());
}

TEST(Distance, TextIsAlignedByItsLongestBlockFirst) {
  EXPECT_EQ(text_distance(U"cresc.", U"decresc"), 3);
  EXPECT_EQ(text_distance(U"abxcd", U"cdyab"), 6);  // Levenshtein's is 5.
}

}  // namespace
}  // namespace primavista
