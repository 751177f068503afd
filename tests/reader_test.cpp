#include "primavista/reader.h"

#include <gtest/gtest.h>

#include "base/files.h"
#include "base/text.h"
#include "support.h"

namespace primavista {
namespace {

const std::filesystem::path kModel = kRoot / "models/primavista.model", kPage = kRoot / "examples/minuet.png";

TEST(Reader, ReadsEveryNoteOfTheExample) {
  const Transcription result = Reader(kModel).read(ImageFile(kPage).load());
  EXPECT_EQ(timeline_of(result.score), timeline_of(read_score(kRoot / "examples/minuet.krn")));
  EXPECT_TRUE(result.skipped.empty());
}

TEST(Reader, GivesTheSameResultOnAnyNumberOfThreads) {
  const Reader reader(kModel);
  const Image page = ImageFile(kPage).load();
  EXPECT_EQ(write_score(reader.read(page, {1}).score, Format::kern),
            write_score(reader.read(page, {5}).score, Format::kern));
}

TEST(Reader, ReadsAPageWhicheverWayUpItIs) {
  const Reader reader(kModel);
  Image page = ImageFile(kPage).load();
  const std::string upright = write_score(reader.read(page).score, Format::kern);
  for (int turns = 1; turns < 4; ++turns) {
    const Image before = std::exchange(page, Image(page.height, page.width));
    for (int y = 0; y < page.height; ++y) {
      for (int x = 0; x < page.width; ++x) page.at(x, y) = before.at(y, page.width - 1 - x);
    }
    EXPECT_EQ(write_score(reader.read(page).score, Format::kern), upright) << turns;
  }
}

TEST(Reader, ABadFileCostsOnlyItself) {
  const Transcription result = Reader(kModel).read(std::array{kPage, kRoot / "examples/minuet.krn", kPage});
  EXPECT_EQ(result.score.bars.size(), 64);
  EXPECT_TRUE(result.score.bars[32].new_page);
  ASSERT_EQ(result.skipped.size(), 1);
  EXPECT_TRUE(result.skipped[0].ends_with("minuet.krn: it is not an image or a PDF."));
}

TEST(Reader, CanBeCancelled) {
  ReadOptions options;
  options.progress = [](const Progress& at) { return at.page == 0; };
  EXPECT_THROW(Reader(kModel).read(std::array{kPage, kPage}, options), Cancelled);
}

TEST(Reader, EmptyStavesAreNoMusic) {
  Image page(1200, 400, 255);
  for (int line = 0; line < 10; ++line) std::fill_n(&page.at(50, 60 + 16 * line + 100 * (line / 5)), 1100, 0);
  const Transcription result = Reader(kModel).read(page);
  EXPECT_TRUE(result.score.bars.empty());
  EXPECT_EQ(result.skipped, std::vector<std::string>{"No music found in the image."});
}

TEST(Reader, RefusesAModelThatItCannotUse) {
  const TemporaryFolder folder;
  const auto refusal = [&](const std::string& bytes) {
    write_file(folder / "model", bytes);
    return error_of([&] { return Reader(folder / "model"); });
  };
  std::string model = read_file(kModel);
  EXPECT_TRUE(refusal("a letter").ends_with("it is some other kind of file."));
  EXPECT_TRUE(refusal(model.substr(0, 5000)).ends_with("it is cut short."));
  model[model.find('\n') + 1] = 99;
  EXPECT_TRUE(contains(refusal(model), "it has format 99"));
}

TEST(Reader, ReadsARealScan) {
  const std::filesystem::path stem = kRoot / "../shared/data/real/piano-scan/beethoven-sonata25-2-p2";
  if (!std::filesystem::exists(concat(stem.string(), ".png")))
    GTEST_SKIP() << "The real test pages are not beside this checkout.";
  const Score score = Reader(kModel).read(ImageFile(concat(stem.string(), ".png")).load()).score;
  const std::vector<std::string> read = timeline_of(score),
                                 truth = timeline_of(read_score(concat(stem.string(), ".krn")));
  std::vector<std::string> shared;
  std::ranges::set_intersection(read, truth, std::back_inserter(shared));
  EXPECT_GT(shared.size(), std::max(read.size(), truth.size()) * 9 / 10);
}

}  // namespace
}  // namespace primavista
