#include "synth/words_sample.h"

#include "synth/canvas.h"
#include "synth/degrade.h"
#include "synth/words_debris.h"

namespace primavista {
namespace {

constexpr int kNarrowest = 32;
constexpr float kMiddle = kLineHeight / 2.F;

struct Crop {
  Outline page;
  std::vector<SetLetter> letters;
  float width = 0;
};

TextKind random_kind(Random& random) {
  using enum TextKind;
  return random.pick({lyric, lyric, lyric, lyric, direction, direction, direction, chord, chord, name, name, name});
}

// Text that is too high or too low to be this crop's.
void add_neighbour(Crop& crop, Setter setter, float baseline, Random& random) {
  std::vector<SetLetter> unread;
  Point pen = {random.uniform(-30, crop.width / 2), baseline};
  setter.set(crop.page, unread, pen, crop.width, true);
}

void compose_text(Crop& crop, const WordsStock& stock, Random& random) {
  const float size = kCapitalHeight * std::exp(random.around(0.45)), room = crop.width;
  const float baseline = kBaseline + 0.42F * (size - kCapitalHeight) + random.around(5), top = baseline - size;
  const float space = size / random.uniform(1.1, 2.1), margin = random.uniform(2, 20);
  const bool overrun = random.chance(0.25);
  Debris debris(crop.page, random.pick(stock.music), space, random);
  const auto add_music = [&](float& x) {
    const float left = x + random.uniform(0, 6);
    x = left + space * random.uniform(3, 6);
    if (random.chance(0.6)) {
      x = debris.sign(left, baseline + random.around(5));
    } else if (random.chance(0.5)) {
      debris.span(left, x, kMiddle + random.around(10));
    } else {
      debris.notes(left, x, kMiddle + random.around(24), false);
    }
    x += random.uniform(2, 14);
  };
  Point pen = {overrun && random.chance(0.5) ? random.uniform(-30, 0) : random.uniform(2, 20), baseline};
  const Setter main(stock, random_kind(random), size, random);
  if (random.chance(0.13)) add_music(pen.x);
  Setter(main).set(crop.page, crop.letters, pen, overrun ? room : room - margin, overrun);
  if (random.chance(0.2)) add_music(pen.x);
  if (pen.x + 3 * size < room && random.chance(0.2)) {
    pen = pen + Point{size * random.uniform(0.5, 2), random.around(3)};
    Setter(stock, random_kind(random), size * std::exp(random.around(0.25)), random)
        .set(crop.page, crop.letters, pen, overrun ? room : room - margin, overrun);
  }
  const float width = crop.width = std::clamp(pen.x + margin, static_cast<float>(kNarrowest), room);

  debris.keep_clear(top + size * random.uniform(-0.3, 0.35), baseline + size * random.uniform(-0.1, 0.4));
  for (const float side : {-1.F, 1.F}) {
    const float edge = side < 0 ? top : baseline + 0.15F * size, choice = random.uniform();
    if (choice < 0.16F) {
      debris.notes(-20, width + 20, edge + side * space * random.uniform(1.9, 4), true);
    } else if (choice < 0.24F) {
      debris.notes(-20, width + 20, edge + side * space * random.uniform(0.8, 3.5), false);
    } else if (choice < 0.38F) {
      add_neighbour(crop, main, baseline + side * size * random.uniform(1.3, 1.9), random);
    }
    if (random.chance(0.14)) {
      const float left = random.uniform(-60, width - 10);
      debris.span(left, left + random.uniform(30, 260), edge + side * random.uniform(-1, 9));
    }
  }
  while (random.chance(0.14)) {
    const float end = random.chance(0.5) ? 40 : random.uniform(0, kLineHeight);
    debris.upright(random.uniform(0, width), end == 40 ? -8.F : random.pick({-8.F, 40.F}), end);
  }
  if (random.chance(0.04)) {  // Ruled paper, an underline, or a staff line through the text.
    const float y = random.chance(0.6) ? baseline + random.uniform(0, 3) : random.uniform(top, baseline);
    crop.page.push_back(stroke({0, y}, {width, y + random.around(2)}, random.uniform(0.4, 1.2)));
  }
}

void compose_debris(Crop& crop, const WordsStock& stock, Random& random) {
  const float width = crop.width = std::min(crop.width, random.uniform(kNarrowest, 130));
  const float space = std::exp(random.uniform(1.6, 2.9));
  Debris debris(crop.page, random.pick(stock.music), space, random);
  if (random.chance(0.4)) debris.notes(-10, width + 10, kMiddle + random.around(7 * space), random.chance(0.5));
  if (random.chance(0.4)) {
    for (float x = random.uniform(2, 20); x < width - 12;)
      x = debris.sign(x, kBaseline + random.around(9)) + random.uniform(6, 60);
  }
  while (random.chance(0.35)) {
    const float left = random.uniform(-40, width - 10);
    debris.span(left, left + random.uniform(15, 160), random.uniform(0, kLineHeight));
  }
  while (random.chance(0.25)) debris.upright(random.uniform(0, width), -8, random.uniform(10, 60));
  for (const float side : {-1.F, 1.F}) {
    if (!random.chance(0.15)) continue;
    const Setter setter(stock, random_kind(random), kCapitalHeight * std::exp(random.around(0.35)), random);
    add_neighbour(crop, setter, kBaseline + side * random.uniform(13, 22), random);
  }
}

Image print(Crop& crop, int width, Random& random) {
  while (random.chance(0.3))
    crop.page.push_back(disc({random.uniform(0, width), random.uniform(0, kLineHeight)}, random.uniform(0.3, 1.1)));
  const float middle = static_cast<float>(width) / 2;
  const float tilt = random.chance(0.4) ? random.around(3) / std::max(middle, 40.F) : 0;
  move_points(crop.page, [&](Point p) { return Point{p.x, p.y + tilt * (p.x - middle)} * 2; });
  Canvas canvas(2 * width, 2 * kLineHeight);
  for (const Contour& contour : crop.page) canvas.fill(contour, 1);
  Wear wear = Wear::random(random, random.uniform(1, 3.5));
  wear.spread *= random.uniform(0.6, 1);
  if (random.chance(0.06)) wear.capture.coarseness = random.uniform(1.1, 1.7);  // Small print is scaled up.
  return degrade(std::move(canvas).finish(), wear, random);
}

}  // namespace

LineSample draw_line(const WordsStock& stock, std::uint64_t seed) {
  Random random(seed);
  LineSample line;
  for (int left = 0, index = 0; left + kNarrowest <= kSampleLineWidth; ++index) {
    Crop crop;
    crop.width = static_cast<float>(kSampleLineWidth - left);
    if (random.chance(0.25)) crop.width = std::min(crop.width, random.uniform(48, 160));
    const bool text = random.chance(crop.width < 60 ? 0.45 : 0.8);
    (text ? compose_text : compose_debris)(crop, stock, random);
    const int width = static_cast<int>(crop.width) / kLineTokenWidth * kLineTokenWidth;
    const Image ink = print(crop, width, random);
    for (int y = 0; y < kLineHeight; ++y) std::copy_n(ink.row(y), width, line.ink.row(y) + left);
    const std::size_t first = line.letters.size();
    for (SetLetter letter : crop.letters) {
      const float centre = (letter.left + letter.right) / 2;
      if (centre < 1 || centre > static_cast<float>(width - 1)) continue;
      if (letter.code == ' ' && (line.letters.size() == first || line.letters.back().code == ' ')) continue;
      letter.left = std::max(letter.left, 0.F) + static_cast<float>(left);
      letter.right = std::min(letter.right, static_cast<float>(width)) + static_cast<float>(left);
      line.letters.push_back(letter);
    }
    if (line.letters.size() > first && line.letters.back().code == ' ') line.letters.pop_back();
    left += width;
    line.crops.resize(left / kLineTokenWidth, index);
  }
  line.crops.resize(kSampleLineWidth / kLineTokenWidth, -1);
  return line;
}

Image draw_line_sheet(const WordsStock& stock, std::uint64_t seed) {
  constexpr int kColumns = 4, kLines = 30, kWidth = kSampleLineWidth + 8, kHeight = kLineHeight + 8;
  Image sheet(kColumns * kWidth, kLines * kHeight, 190);
  for (int i = 0; i < kColumns * kLines; ++i) {
    const LineSample line = draw_line(stock, seed * kColumns * kLines + i);
    const int left = i % kColumns * kWidth, top = i / kColumns * kHeight;
    for (int y = 0; y < kLineHeight; ++y) {
      for (int x = 0; x < kSampleLineWidth; ++x) sheet.at(left + x, top + y) = 255 - line.ink.at(x, y);
    }
    for (const SetLetter& letter : line.letters) {
      for (int y = 1; y < 4 && letter.code != ' '; ++y)
        sheet.at(left + nearest((letter.left + letter.right) / 2), top + kLineHeight + y) = 0;
    }
  }
  return sheet;
}

}  // namespace primavista
