#include "synth/pages.h"

#include "synth/canvas.h"
#include "synth/clutter.h"
#include "synth/degrade.h"
#include "synth/habits.h"
#include "synth/pen.h"
#include "synth/spacing.h"

namespace primavista {
namespace {

constexpr float kMargin = 8, kGap = 3;

Point size_of(std::span<const Engraving> systems) {
  Point size = {0, 2 * kMargin - kGap};
  for (const Engraving& system : systems)
    size = {std::max(size.x, system.width + 2 * kMargin), size.y + system.box().size().y + kGap};
  return size;
}

// `warp` moves a point of the page, in staff spaces.
template <class Warp>
Grid<float> draw_systems(std::span<const Engraving> systems, const Pen& pen, TypeCase& type, float space_px,
                         const Warp& warp, Random& random) {
  const Point size = size_of(systems) * space_px;
  Canvas canvas(nearest(size.x), nearest(size.y));
  float top = kMargin;
  for (Engraving system : systems) {
    const Box box = system.box();
    const Point shift = {kMargin, top - box.low.y};
    add_octave_lines(system, random);
    for (Figure& figure : draw(system, system.box(), pen, type, random)) {
      move_points(figure.outline, [&](Point p) { return warp(p + shift) * space_px; });
      for (const Contour& contour : figure.outline) canvas.fill(contour, figure.ink);
    }
    top += box.size().y + kGap;
  }
  return std::move(canvas).finish();
}

}  // namespace

Image draw_page(std::span<const Engraving> systems, const std::vector<Typeface>& typefaces) {
  Random random(0);
  TypeCase type(typefaces, 0, TypeCase::Style::plain);
  const Grid<float> ink = draw_systems(systems, Pen(), type, 20, std::identity(), random);
  Image page(ink.width, ink.height);
  std::ranges::transform(ink.values, page.values.begin(), [](float value) { return nearest(255 * (1 - value)); });
  return page;
}

Image draw_photo(std::vector<Engraving> systems, const std::vector<Typeface>& typefaces, bool by_hand, Random& random) {
  const Pen pen = by_hand ? Pen::writing(typefaces, random) : Pen::printing(random);
  TypeCase type(typefaces, random.next(), by_hand ? TypeCase::Style::handwritten : TypeCase::Style::printed);
  const Random house = random;
  float width = 0;
  for (Engraving& system : systems) {
    Random habits = house;  // Every line has the same.
    if (by_hand) respace(system, true, habits);
    habits = house;
    vary_habits(system, by_hand, habits);
    if (by_hand) pen.hand->place_heads(system, random);
    width = std::max(width, system.width);
  }
  for (Engraving& system : systems) system.width = by_hand ? width : system.width;

  const Point size = size_of(systems), centre = size * 0.5F,
              tilt = {random.around(0.15) / size.x, random.around(0.15) / size.y};
  const float turn = random.around(5 / size.length()), curl = random.around(2.5), space_px = random.uniform(28, 44);
  const auto warp = [&](Point p) {
    const Point arm = p - centre,
                turned = {arm.x - turn * arm.y, arm.y + turn * arm.x + curl * std::pow(arm.x / centre.x, 2.F)};
    return centre + turned * (0.95F / (1 + tilt.x * arm.x + tilt.y * arm.y));
  };
  Wear wear = Wear::random(random, space_px * pen.thinnest());
  wear.contrast = std::min(wear.contrast, 1.4F);
  wear.threshold = std::max(wear.threshold, 0.45F);
  Image photo = degrade(draw_systems(systems, pen, type, space_px, warp, random), wear, random);

  const float paper = random.uniform(170, 245), black = random.uniform(10, 60);
  const Point dimming = {random.around(0.5) / static_cast<float>(photo.width),
                         random.around(0.5) / static_cast<float>(photo.height)};
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) {
      const float light = 0.85F + dimming.x * static_cast<float>(x) + dimming.y * static_cast<float>(y);
      photo.at(x, y) =
          nearest(std::clamp(light, 0.4F, 1.F) * std::lerp(paper, black, static_cast<float>(photo.at(x, y)) / 255));
    }
  }
  return photo;
}

}  // namespace primavista
