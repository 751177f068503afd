#include <gtest/gtest.h>

#include "base/files.h"
#include "engrave/augment.h"
#include "layout/strips.h"
#include "platform/onnx_networks.h"
#include "support.h"
#include "synth/pages.h"
#include "synth/specimens.h"
#include "tune/align.h"
#include "tune/examples.h"

namespace primavista {
namespace {

Score tune(const std::string& title, const std::string& notes) {
  return read_score("X:1\nT:" + title + "\nM:4/4\nL:1/8\nK:D\n" + notes + "|]\n", Format::abc);
}

const char* const kReel = "DFAF GBdB|AFDF EDCE|DFAd cBAG|FAGE D2D2";
const char* const kOtherReel = "dBGB AcEc|dfec dAFA|BGEG FDAF|EGFE D4";

std::vector<Sample> lines_on(const Image& image) {
  const InkPage page = extract_ink(image).value_or(InkPage());
  std::vector<Sample> lines;
  for (const System& system : group_staves(page, find_staves(page)).systems) {
    Sample& line = lines.emplace_back();
    for (int staff = 0; staff < count_of(system.staves); ++staff)
      line.strips.push_back(cut_strip(page, system, find_uprights(page, system), staff).ink);
  }
  return lines;
}

// Each symbol of a system but its signs and barlines, as its staff, kind, row and value.
std::multiset<std::array<int, 4>> symbols_of(const std::vector<Label>& labels) {
  std::multiset<std::array<int, 4>> symbols;
  for (const Label& label : labels) {
    const Family family = label.spot.family;
    if (family == Family::sign || family == Family::barline) continue;
    symbols.insert({label.spot.staff, is_note(family) ? 0 : static_cast<int>(family),
                    family == Family::rest ? 0 : label.spot.row, label.get(Head::value)});
  }
  return symbols;
}

TEST(Finetune, ATuneIsTheSameInAnotherKeySettingOrSpelling) {
  Score moved = tune("", kReel);
  transpose(moved, 0, -1, 3);
  EXPECT_TRUE(same_tune(tune("One", kReel), moved));
  EXPECT_TRUE(same_tune(tune("One", kReel), tune("Two", "DFAF GBdB|AFDF E{F}DCE|DFAd c2AG|FGEC D4")));
  EXPECT_TRUE(same_tune(tune("The Silver Spear", kReel), tune("Silver spear, The (2nd setting)", kOtherReel)));
  EXPECT_FALSE(same_tune(tune("", kReel), tune("", kOtherReel)));
}

TEST(Finetune, NoTuneIsOnBothSides) {
  std::vector<Example> examples(4);
  examples[0].tunes = {tune("A", kReel)};
  examples[1].tunes = {tune("B", "A8|B8")};
  examples[2].tunes = {tune("C", kOtherReel)};
  examples[3].tunes = {tune("D", kOtherReel), tune("A", "F8")};
  split_by_tune(examples);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(examples[i].held_out, i == 1);
  examples.erase(examples.begin() + 1);
  EXPECT_TRUE(error_of([&] { split_by_tune(examples); }).starts_with("All the images show one tune."));
}

TEST(Finetune, AFileWithoutItsPartnerIsNamed) {
  const TemporaryFolder folder;
  write_file(folder / "a.JPG", "");
  write_file(folder / "a.abc", write_score(tune("A", kReel), Format::abc));
  EXPECT_EQ(find_examples(folder / "").size(), 1);
  write_file(folder / "b.png", "");
  EXPECT_TRUE(error_of([&] {
                find_examples(folder / "");
              }).ends_with("b.png has no ABC, **kern or MusicXML file of the same name."));
}

TEST(Finetune, AlignmentFindsEachLinesSymbolsWhateverTheBreaks) {
  const Score minuet = joined(std::vector(2, read_score(kRoot / "examples/minuet.krn")));
  const std::vector<Engraving> printed = engraver().engrave(minuet, nullptr);
  std::vector<Sample> lines = lines_on(draw_page(printed, bundled_typefaces()));
  ASSERT_EQ(lines.size(), printed.size());
  Random style(1);
  const std::vector<Engraving> other_breaks = engraver().engrave(minuet, &style);
  ASSERT_NE(other_breaks[0].labels.size(), printed[0].labels.size());
  const std::unique_ptr<Networks> networks = load_networks(kRoot / "models/primavista.model");
  EXPECT_GT(align(*networks, other_breaks, lines), 0.99);
  for (std::size_t i = 0; i < lines.size(); ++i)
    EXPECT_EQ(symbols_of(lines[i].labels), symbols_of(printed[i].labels)) << "line " << i;

  int heads = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Sample sample = crop_specimen(lines[0], 128, 4, random);
    for (const Label& label : sample.labels) {
      if (!is_note(label.spot.family) || label.get(Head::value) < 3) continue;
      ++heads;
      EXPECT_GT(
          sample.strips[label.spot.staff].at(static_cast<int>(label.spot.x * kCellPx), label.spot.row * kCellPx + 2),
          128);
    }
  }
  EXPECT_GT(heads, 100);
}

TEST(Finetune, AnotherTunesTranscriptionDoesNotFit) {
  std::vector<Sample> lines = lines_on(draw_page(engraver().engrave(tune("", kReel), nullptr), bundled_typefaces()));
  EXPECT_LT(align(*load_networks(kRoot / "models/primavista.model"), engraver().engrave(tune("", kOtherReel), nullptr),
                  lines),
            0.5);
}

}  // namespace
}  // namespace primavista
