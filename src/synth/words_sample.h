#pragma once

#include "synth/words_setter.h"

namespace primavista {

inline constexpr int kSampleLineWidth = 320;

// One or more unrelated crops, side by side.
struct LineSample {
  Image ink = Image(kSampleLineWidth, kLineHeight);
  std::vector<int> crops;          // For each token.
  std::vector<SetLetter> letters;  // Of the text that runs along the middle of each crop; none for debris.
};

LineSample draw_line(const WordsStock& stock, std::uint64_t seed);

// Black on white, with a tick under each labelled letter.
Image draw_line_sheet(const WordsStock& stock, std::uint64_t seed);

}  // namespace primavista
