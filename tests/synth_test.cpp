#include <gtest/gtest.h>

#include <numeric>

#include "base/files.h"
#include "engrave/corpus.h"
#include "engrave/pen_strokes.h"
#include "oracle.h"
#include "support.h"
#include "symbols/tokens.h"
#include "synth/canvas.h"
#include "synth/sample.h"
#include "synth/smufl.h"
#include "train/targets.h"

namespace primavista {
namespace {

std::vector<Engraving> minuet() { return engraver().engrave(read_score(kRoot / "examples/minuet.krn"), nullptr); }

TEST(Canvas, CoversTheAreaOfAShapeLessItsHole) {
  Canvas canvas(20, 20);
  canvas.fill(std::array<Point, 3>{{{1.5F, 2.25F}, {17.5F, 2.25F}, {1.5F, 18.25F}}}, 1);
  canvas.fill(std::array<Point, 4>{{{3, 4}, {3, 6.5F}, {5, 6.5F}, {5, 4}}}, 1);
  const Grid<float> ink = std::move(canvas).finish();
  EXPECT_NEAR(std::accumulate(ink.values.begin(), ink.values.end(), 0.F), 128 - 5, 0.01);
  EXPECT_NEAR(ink.at(3, 6), 0.5, 1e-4);
}

TEST(Labels, SayWhatIsPrinted) {
  const std::vector<Label> labels =
      engraver().engrave(kern_melody("*k[f#] *M3/8 8.f#L 16ffJk 8r ="), nullptr).at(0).labels;
  std::vector<Label> notes;
  std::ranges::copy_if(labels, std::back_inserter(notes),
                       [](const Label& label) { return is_timed(label.spot.family); });
  ASSERT_EQ(notes.size(), 3);
  EXPECT_EQ(notes[0].spot.row, kMiddleRow + 3);
  EXPECT_EQ(notes[0].get(Head::dots), 1);
  EXPECT_EQ(notes[0].get(Head::accidental), static_cast<int>(Accidental::none));
  EXPECT_EQ(notes[1].get(Head::accidental), static_cast<int>(Accidental::natural));
  EXPECT_TRUE(notes[0].linked(notes[1], static_cast<int>(Link::beam)));
  EXPECT_FALSE(notes[0].linked(notes[1], static_cast<int>(Link::onset)));
  EXPECT_EQ(notes[2].spot.family, Family::rest);
  EXPECT_EQ(labels.size(), 3 + 5);  // A clef, a sharp, a meter, a natural and a barline.
}

TEST(Samples, DependOnlyOnTheSeed) {
  const std::vector<Engraving> systems = minuet();
  const auto cells = [&](int seed) { return draw_bundle(systems, bundled_typefaces(), seed).cells; };
  EXPECT_TRUE(cells(1) == cells(1));
  EXPECT_FALSE(cells(1) == cells(2));
}

TEST(Samples, HaveInkWhereTheirBlackHeadsAreLabelled) {
  const std::vector<Engraving> systems = minuet();
  int heads = 0, inked = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Sample sample = draw_sample(systems, bundled_typefaces(), kSampleColumns, 4, random);
    for (const Label& label : sample.labels) {
      if (!is_note(label.spot.family) || label.get(Head::value) < 3) continue;
      ++heads;
      inked += sample.strips[label.spot.staff].at(static_cast<int>(label.spot.x * kCellPx),
                                                  label.spot.row * kCellPx + kCellPx / 2) > 100;
    }
  }
  EXPECT_GT(heads, 500);
  EXPECT_GT(inked, heads * 95 / 100);
}

TEST(Targets, APerfectHeatMapGivesEveryLabelAndNoGhost) {
  const Bundle bundle = draw_bundle(minuet(), bundled_typefaces(), 3);
  std::vector<float> logits = bundle.heat;
  for (float& value : logits) value = 10 * value - 6;
  const std::vector<Label> tokens = match_spots(bundle, logits);
  EXPECT_EQ(tokens.size(), bundle.labels.size());
  for (const Label& token : tokens) EXPECT_EQ(token.get(Head::real), 1);
}

TEST(Corpus, EditionsOfOneWorkFallOnOneSide) {
  int held_out = 0;
  for (int work = 0; work < 640; ++work) {
    const std::string name = std::to_string(work);
    held_out += is_held_out(name + "-1-BH.krn");
    EXPECT_EQ(is_held_out(name + "-1-BH.krn"), is_held_out("other/" + name + "-2-C.krn"));
  }
  EXPECT_NEAR(held_out, 20, 12);
}

TEST(Corpus, ACrashCostsOnlyItsOwnJob) {
  std::vector<int> failed;
  run_isolated(
      4, [](int job) { job == 2 ? std::_Exit(9) : void(); },
      [&](int job, bool succeeded) { succeeded ? void() : failed.push_back(job); });
  EXPECT_EQ(failed, std::vector{2});
}

TEST(PenStrokes, AMeterGivesItsTwoDigits) {
  const TemporaryFolder folder;
  write_file(folder / "1.txt", "3-4-Time\r\n0,0;10,5;0,10;10,15;0,20;\r\n8,25;0,38;12,38;\r\n8,25;8,45;\r\n");
  const std::vector<Typeface> writers = load_writers({folder / "1.txt"});
  ASSERT_EQ(writers.size(), 1);
  EXPECT_EQ(writers[0].find(smufl::kMeterZero + 3)->outline.size(), 1);
  EXPECT_EQ(writers[0].find(smufl::kMeterZero + 4)->outline.size(), 2);
}

}  // namespace
}  // namespace primavista
