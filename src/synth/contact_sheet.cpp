#include "synth/contact_sheet.h"

#include "base/text.h"
#include "synth/canvas.h"
#include "synth/sample.h"
#include "synth/type_case.h"

namespace primavista {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr int kColumns = 128;
constexpr std::array<Colour, kFamilyCount> kColours = {{
    {255, 0, 0},
    {0, 110, 255},
    {0, 190, 0},
    {255, 150, 0},
    {200, 0, 200},
    {0, 190, 190},
    {170, 170, 0},
    {255, 80, 160},
    {130, 80, 255},
}};

std::string caption(const Label& label) {
  const auto known = [&](Head head) { return label.get(head) != Label::kUnset ? label.get(head) : 0; };
  if (label.spot.family == Family::key) return concat(label.get(Head::key) - 7);
  if (label.get(Head::units) != Label::kUnset) return concat(10 * known(Head::tens) + known(Head::units));
  if (!is_timed(label.spot.family)) return "";
  const Tuplet tuplet = kTuplets[known(Head::tuplet)];
  return concat((1 << known(Head::value)) / 2 * tuplet.actual / tuplet.normal, std::string(known(Head::dots), '.'),
                std::array{"", "#", "-", "n", "x", "--"}[known(Head::accidental)],
                std::array{"", "q", "qq", "c"}[known(Head::size)], known(Head::tie_start) != 0 ? "[" : "");
}

}  // namespace

Grid<Colour> draw_contact_sheet(const Stock& stock, int strips, std::uint64_t seed) {
  constexpr int kWidth = kColumns * kCellPx, kAcross = 2;
  const int down = (strips + kAcross - 1) / kAcross;
  Grid<Colour> sheet(kAcross * kWidth, down * kStripHeightPx, {255, 255, 255});
  const TypeCase type(stock.typefaces, 0, TypeCase::Style::plain);
  Random random(seed);
  for (int slot = 0; slot < strips;) {
    const Sample sample = draw_sample(stock.training, stock.typefaces, kColumns, strips - slot, random);
    for (int staff = 0; staff < count_of(sample.strips); ++staff, ++slot) {
      const auto tint = [&](const auto& ink, double full, Colour colour) {
        for (int i = 0; i < count_of(ink.values); ++i) {
          Colour& pixel = sheet.at(slot / down * kWidth + i % kWidth, slot % down * kStripHeightPx + i / kWidth);
          for (int c = 0; c < 3; ++c) pixel[c] = nearest(std::lerp(pixel[c], colour[c], ink.values[i] / full));
        }
      };
      tint(sample.strips[staff], 255, {0, 0, 0});
      for (int family = 0; family < kFamilyCount; ++family) {
        Canvas marks(kWidth, kStripHeightPx);
        for (const Label& label : sample.labels) {
          if (label.spot.staff != staff || static_cast<int>(label.spot.family) != family) continue;
          const Point at = Point{label.spot.x, static_cast<float>(label.spot.row) + 0.5F} * kCellPx;
          marks.fill(std::array{at + Point{0, -3}, at + Point{3, 0}, at + Point{0, 3}, at + Point{-3, 0}}, 1);
          for (const Contour& contour : type.text({caption(label), at + Point{6, 4}, 10})) marks.fill(contour, 1.5F);
        }
        tint(std::move(marks).finish(), 1, kColours[family]);
      }
    }
  }
  return sheet;
}

}  // namespace primavista
