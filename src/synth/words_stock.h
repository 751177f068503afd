// Everything that lines of text are drawn from, in one file of a stock folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

struct WordsStock {
  static constexpr std::string_view kKind = "stock of words", kName = "words.bin";
  static constexpr int kVersion = 1;

  // Text fonts are scaled so that their capitals are 1 tall.
  std::vector<Typeface> modern, book, sans, hand, fancy;
  std::vector<Typeface> foreign;  // Only letters of other scripts, and only one script in each.
  std::vector<Typeface> music;    // In ems of 4 staff spaces.

  // Texts keep to the alphabet.
  std::vector<std::u32string> lyrics;  // With a hyphen between syllables.
  std::vector<std::u32string> directions;
  std::vector<std::u32string> names;  // Titles, people, instruments, and lines of running text.
  std::vector<std::u32string> words;  // From dictionaries, one language after another.

  void fields(auto& archive) {
    archive(modern, book, sans, hand, fancy, foreign, music, lyrics, directions, names, words);
  }
};

}  // namespace primavista
