#include "synth/punches.h"

#include "synth/smufl.h"

namespace primavista {
namespace {

using namespace smufl;

// Apart from heads, which are fitted to their room, these are drawn in staff spaces.
Contour bar(float left, float right, float top, float bottom, float rise = 0) {
  return {{left, top + rise / 2}, {right, top - rise / 2}, {right, bottom - rise / 2}, {left, bottom + rise / 2}};
}

// A curve that swells in its middle.
Contour swell(const std::array<Point, 4>& points, float thin, float thick) {
  return band(
      12, [&](float t) { return bezier(points, t); }, [&](float t) { return thin + (thick - thin) * 4 * t * (1 - t); });
}

// Old hollow heads range from a thin ring to a slit in a black oval.
Outline cut_head(char32_t code, Random& random) {
  const bool whole = code == kWholeHead;
  const float tilt = whole ? random.uniform(0, 0.2) : random.uniform(0.25, 0.75), minor = random.uniform(0.62, 0.85);
  Outline outline = {oval(1, minor, tilt, random.uniform(0.8, 1.05))};
  if (code == kBlackHead) return outline;
  const bool steep = whole && random.chance(0.8);
  outline.push_back(
      steep ? oval(minor * random.uniform(0.75, 0.92), random.uniform(0.3, 0.48), random.uniform(1.5, 2.4), 1)
            : oval(random.uniform(0.7, 0.9), minor * random.uniform(0.3, 0.72), tilt + random.uniform(0, 0.2), 0.9F));
  std::ranges::reverse(outline.back());
  return outline;
}

// A sharp's crossbars overhang its uprights; a natural's end at them, and its uprights are staggered.
Outline cut_lattice(bool sharp, Random& random) {
  const float upright = random.uniform(0.08, 0.16),
              apart = sharp ? random.uniform(0.3, 0.48) : random.uniform(0.42, 0.75);
  const float reach = random.uniform(1.05, 1.5), thick = random.uniform(0.24, 0.45), level = random.uniform(0.38, 0.56);
  const float overhang = sharp ? random.uniform(0.16, 0.3) : 0,
              rise = random.uniform(0.1, 0.4) * (apart + 2 * overhang);
  const float stub = sharp ? reach - random.uniform(0.05, 0.25) : level + thick / 2 + rise / 2;
  Outline outline = {bar(0, upright, sharp ? -stub : -reach, sharp ? reach : stub),
                     bar(apart, apart + upright, sharp ? -reach : -stub, sharp ? stub : reach)};
  for (const float y : {-level, level})
    outline.push_back(bar(-overhang, apart + upright + overhang, y - thick / 2, y + thick / 2, rise));
  return outline;
}

Outline cut_flat(Random& random) {
  const float upright = random.uniform(0.09, 0.17), bowl = random.uniform(0.75, 1.3), foot = random.uniform(0.5, 0.75);
  return {bar(0, upright, -random.uniform(1.4, 2), foot), swell({{{upright, -0.2F},
                                                                  {bowl * 0.7F, -random.uniform(0.6, 1)},
                                                                  {bowl, random.uniform(-0.3, 0.1)},
                                                                  {upright / 2, foot}}},
                                                                0.08F, random.uniform(0.2, 0.36))};
}

// Two uprights, and on each side of the clef's line either two rungs of a ladder or a lobe with a dot.
Outline cut_c_clef(Random& random) {
  const float heavy = random.uniform(0.15, 0.55), light = heavy + random.uniform(0.12, 0.3),
              width = light + random.uniform(0.9, 1.7);
  const float thick = random.uniform(0.28, 0.5), rise = random.uniform(0, 0.3), post = random.uniform(1.2, 2),
              dot = random.uniform(0.16, 0.36);
  const float waist = random.uniform(0.3, 0.7);
  const bool ladder = random.chance(0.35), block = random.chance(0.6);
  Outline outline = {bar(0, heavy, -2, 2), bar(light, light + 0.13F, -2, 2)};
  for (const float side : {-1.F, 1.F}) {
    const auto upright = [&](float left, float right, float from, float to) {
      outline.push_back(bar(left, right, std::min(side * from, side * to), std::max(side * from, side * to)));
    };
    if (ladder) {
      for (const float y : {0.4F, 1.1F})
        outline.push_back(bar(light, width, side * y - thick / 2, side * y + thick / 2, rise));
      upright(width, width + thick / 2, 0.2F, post);
      continue;
    }
    outline.push_back(swell({{{light + 0.45F, side * waist},
                              {width + 0.5F, side * (waist - 0.3F)},
                              {width + 0.5F, side * 2.2F},
                              {light + 0.5F, side * 1.85F}}},
                            0.1F, thick));
    outline.push_back(disc({light + 0.35F + dot, side * (1.8F - dot)}, dot));
    outline.push_back(
        swell({{{light, 0}, {light + 0.3F, side * 0.2F}, {light + 0.4F, side * 0.5F}, {light + 0.45F, side * 0.9F}}},
              0.12F, thick * 0.7F));
    if (block) upright(light + 0.2F, light + 0.3F + thick * 1.4F, 0.15F, waist + 0.3F);
  }
  return outline;
}

// The old F clef is a spiral, which often turns the other way from today's.
Outline cut_f_clef(Random& random) {
  const float turn = random.pick({-1.F, 1.F}), radius = random.uniform(1.1, 1.5), thick = random.uniform(0.3, 0.55),
              turns = random.uniform(6, 8.5);
  const auto path = [&](float t) {
    const float angle = turn * turns * (t - 1) + 1.3F * turn + (turn < 0 ? 1.2F : 0.6F);
    return Point{1.3F, 0.4F * t} + Point{std::cos(angle), 1.15F * std::sin(angle)} * (radius * (0.25F + 0.75F * t));
  };
  const float dots = 1.7F + radius, dot = random.uniform(0.17, 0.26);
  return {band(28, path, [&](float t) { return 0.1F + thick * std::pow(std::sin(turns * t), 2.F) * t; }),
          disc(path(0), random.uniform(0.25, 0.42)), disc({dots, -0.5F}, dot), disc({dots, 0.5F}, dot)};
}

// A slanted stem with a hook for each flag.
Outline cut_flagged_rest(int flags, Random& random) {
  const float lean = random.uniform(0.15, 0.4), reach = random.uniform(0.6, 0.95), sag = random.uniform(0.05, 0.45);
  const float dot = random.uniform(0.16, 0.3), hook = random.uniform(0.12, 0.3), stem = random.uniform(0.1, 0.18);
  const int above = (flags - 1) / 2;
  const float top = -0.65F - static_cast<float>(above),
              bottom = top + static_cast<float>(flags) + random.uniform(0.4, 0.9);
  const auto on_stem = [&](float y) { return Point{1 - lean * (y - top), y}; };
  Outline outline = {band(1, [&](float t) { return on_stem(std::lerp(top, bottom, t)); }, [&](float) { return stem; })};
  for (int i = 0; i < flags; ++i) {
    const Point root = on_stem(top + static_cast<float>(i)), tip = root + Point{-reach, 0.15F};
    outline.push_back(swell({root, root + Point{-reach * 0.3F, sag}, tip + Point{reach * 0.3F, sag}, tip}, 0.1F, hook));
    outline.push_back(disc(tip, dot));
  }
  return outline;
}

}  // namespace

Outline cut_punch(char32_t code, Random& random) {
  if (code >= kWholeHead && code <= kBlackHead) return cut_head(code, random);
  Outline outline;
  if (code == kSharp || code == kNatural) outline = cut_lattice(code == kSharp, random);
  if (code == kFlat) outline = cut_flat(random);
  if (code == kCClef) outline = cut_c_clef(random);
  if (code == kFClef && random.chance(0.3)) outline = cut_f_clef(random);
  if (is_flagged_rest(code)) outline = cut_flagged_rest(static_cast<int>(code - kEighthRest) + 1, random);
  move_points(outline, [](Point p) { return p * 0.25F; });
  return outline;
}

}  // namespace primavista
