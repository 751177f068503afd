#include <gtest/gtest.h>

#include "base/text.h"
#include "layout/strips.h"
#include "oracle.h"
#include "support.h"
#include "synth/pages.h"

namespace primavista {
namespace {

Image page_of(const Score& score) { return draw_page(engraver().engrave(score, nullptr), bundled_typefaces()); }
Image minuet() { return ImageFile(kRoot / "examples/minuet.png").load(); }

// The page through `source`, which says where each new pixel is in it.
template <class Source>
Image resample(const Image& page, float scale, const Source& source) {
  InkPage ink{page};
  for (std::uint8_t& value : ink.ink.values) value = 255 - value;
  Image result(nearest(static_cast<float>(page.width) * scale), nearest(static_cast<float>(page.height) * scale));
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      float sum = 0;
      for (const Point within : {Point{0, 0.25F}, Point{0.5F, 0.75F}, Point{0, 0.5F}, Point{0.5F, 0}}) {
        const Point at = source((Point{static_cast<float>(x), static_cast<float>(y)} + within) * (1 / scale));
        sum += ink.at(at.x, at.y);
      }
      result.at(x, y) = 255 - nearest(sum / 4);
    }
  }
  return result;
}

// Each system's staves: "=" joins two by their barlines, and "-" only at the left.
std::string pattern_of(const Image& image) {
  const std::optional<InkPage> page = extract_ink(image);
  std::string text;
  for (const System& system : page ? group_staves(*page, find_staves(*page)).systems : std::vector<System>()) {
    for (const bool joined : system.joined) text += joined ? "o=" : "o-";
    text.back() = ' ';
  }
  return std::string(trim(text));
}

// The farthest that any staff line strays from its row in the strips, in pixels of a strip.
float worst_line_error(const Image& image) {
  const InkPage page = extract_ink(image).value();
  float worst = 0;
  for (const System& system : group_staves(page, find_staves(page)).systems) {
    const Image strip = cut_strip(page, system, find_uprights(page, system), 0).ink;
    for (int start = 100; start + 250 < strip.width; start += 200) {
      for (const int line : {-2, 2}) {
        float weight = 0, moment = 0;
        for (int offset = -3; offset <= 3; ++offset) {
          const std::uint8_t* row = &strip.at(start, static_cast<int>(kMiddleLinePx) + line * kSpacePx + offset);
          std::vector<std::uint8_t> inks(row, row + 200);
          std::ranges::sort(inks);
          weight += static_cast<float>(inks[80]);
          moment += static_cast<float>(inks[80] * offset);
        }
        worst = std::max(worst, weight > 0 ? std::abs(moment / weight) : 9);
      }
    }
  }
  return worst;
}

const std::string kFiveGrandStaves = "o=o o=o o=o o=o o=o";

TEST(Layout, FindsGrandStavesAtAnyResolution) {
  for (const float scale : {0.4F, 0.8F, 1.45F}) {
    const Image page = resample(minuet(), scale, [](Point p) { return p; });
    EXPECT_EQ(pattern_of(page), kFiveGrandStaves) << scale;
    EXPECT_LT(worst_line_error(page), 0.7) << scale;
  }
}

TEST(Layout, StraightensATurnedAndBentPage) {
  const Image page = resample(minuet(), 0.7F, [](Point p) {
    return Point{p.x - 0.04F * (p.y - 1100), p.y + 0.04F * (p.x - 1300) + 25 * std::sin(p.x / 700)};
  });
  EXPECT_EQ(pattern_of(page), kFiveGrandStaves);
  EXPECT_LT(worst_line_error(page), 0.9);
}

TEST(Layout, FindsBarlinesThatAreNotSquareToTheStaves) {
  const Image image = resample(minuet(), 0.7F, [](Point p) { return Point{p.x - 0.06F * (p.y - 1100), p.y}; });
  EXPECT_EQ(pattern_of(image), kFiveGrandStaves);
  const InkPage page = extract_ink(image).value();
  EXPECT_NEAR(find_uprights(page, group_staves(page, find_staves(page)).systems.at(1)).lean, 0.06, 0.012);
}

TEST(Layout, SeesThroughAShadow) {
  Image page = minuet();
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; x < page.width; ++x)
      page.at(x, y) = (60 + page.at(x, y) * 3 / 5) * (2 * page.width - x) / (2 * page.width);
  }
  EXPECT_EQ(pattern_of(page), kFiveGrandStaves);
}

TEST(Layout, KeepsAVoiceApartFromItsPiano) {
  Score song = kern("*clefF4&*clefG2&*clefG2 1C&1e&1g =&=&= 1D&1f&1a =&=&= 1E&1g&1b ==&==&==");
  song.parts = {{"", 1}, {"", 2}};
  EXPECT_EQ(pattern_of(page_of(song)), "o-o=o");
}

TEST(Layout, LedgerLinesAreNoStaff) {
  std::string run = "*M4/4 1c = ";
  for (int i = 0; i < 48; ++i) run += i == 23 ? "16bbbb = " : "16aaaa ";
  EXPECT_EQ(pattern_of(page_of(kern_melody(run))), "o");
}

TEST(Layout, FindsNothingOnBlankOrNoisyPaper) {
  Image page(600, 800, 255);
  EXPECT_EQ(pattern_of(page), "");
  Random random(1);
  for (std::uint8_t& value : page.values) value = random.below(256);
  EXPECT_EQ(pattern_of(page), "");
  EXPECT_EQ(pattern_of(Image(1, 1)), "");
}

}  // namespace
}  // namespace primavista
