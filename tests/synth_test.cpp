#include <gtest/gtest.h>

#include <numeric>

#include "base/files.h"
#include "base/text.h"
#include "engrave/corpus.h"
#include "engrave/ink_masks.h"
#include "engrave/pen_strokes.h"
#include "oracle.h"
#include "support.h"
#include "symbols/tokens.h"
#include "synth/beam_groups.h"
#include "synth/canvas.h"
#include "synth/sample.h"
#include "synth/smufl.h"
#include "synth/spacing.h"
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

TEST(Labels, NameBarRepeatsAndOddHeads) {
  Score score = kern_melody("*M2/4 2cc = 2cc =");
  score.bars[0].staves[0].voices[0][0].notes[0].head = HeadShape::cross;
  score.bars[1].staves[0].repeats = 1;
  std::vector<Label> labels = engraver().engrave(score, nullptr).at(0).labels;
  std::erase_if(labels, [](const Label& label) { return !is_timed(label.spot.family); });
  ASSERT_EQ(labels.size(), 2);
  EXPECT_EQ(labels[0].spot.family, Family::stem_down);
  EXPECT_EQ(labels[0].get(Head::head_shape), static_cast<int>(HeadShape::cross));
  EXPECT_EQ(labels[1].get(Head::value), static_cast<int>(RestValue::repeat_bar));
}

TEST(Spacing, KeepsStemsOnTheirBeamsAndLabelsOnTheirHeads) {
  const auto beamed_stems = [](Engraving& system) {
    std::size_t count = 0;
    for (const BeamGroup& group : beam_groups(system.shapes)) count += group.stems.size();
    return count;
  };
  Engraving plain = minuet().at(0);
  ASSERT_GT(beamed_stems(plain), 10);
  for (int seed = 0; seed < 20; ++seed) {
    Engraving system = plain;
    Random random(seed);
    respace(system, seed % 2 == 0, random);
    EXPECT_NE(system.width, plain.width);
    EXPECT_EQ(beamed_stems(system), beamed_stems(plain));
    for (const Label& label : system.labels) {
      EXPECT_TRUE(!is_note(label.spot.family) || std::ranges::any_of(system.shapes, [&](const Shape& shape) {
        return smufl::is_head(shape.code()) && (shape.box().centre() - system.position(label.spot)).length() < 0.1F;
      }));
    }
  }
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
  std::vector<std::int8_t> logits;
  std::ranges::transform(bundle.heat, std::back_inserter(logits), [](int heat) { return heat * 160 / 255 - 96; });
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

TEST(InkMasks, AClefKeepsItsSizeAndItsPlaceOnTheStaff) {
  const auto node = [](int id, const char* kind, int top, int width, int height, const char* links) {
    return concat("<Node><Id>", id, "</Id><ClassName>", kind, "</ClassName><Top>", top, "</Top><Left>0</Left><Width>",
                  width, "</Width><Height>", height, "</Height><Mask>1:", width * height, "</Mask><Outlinks>", links,
                  "</Outlinks></Node>");
  };
  std::string page = "<Nodes>" + node(5, "staff", 99, 300, 82, "0 1 2 3 4") + node(6, "fClef", 100, 40, 60, "5");
  for (int line = 0; line < 5; ++line) page += node(line, "staffLine", 99 + 20 * line, 300, 2, "");
  const TemporaryFolder folder;
  write_file(folder / "W-01_N-01.xml", page + "</Nodes>");
  const std::vector<Typeface> writers = load_inked_writers({folder / "W-01_N-01.xml"});
  ASSERT_EQ(writers.size(), 1);
  const Box box = box_of(writers[0].find(smufl::kFClef)->outline);
  EXPECT_NEAR(4 * box.low.y, -1, 0.03);
  EXPECT_NEAR(4 * box.high.y, 2, 0.03);
}

}  // namespace
}  // namespace primavista
