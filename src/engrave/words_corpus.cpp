#include "engrave/words_corpus.h"

#include <map>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "engrave/corpus.h"
#include "engrave/fonts.h"
#include "primavista/error.h"
#include "primavista/formats.h"
#include "score/walk.h"
#include "symbols/lettering.h"

namespace primavista {
namespace {

using Text = std::u32string;
using Counts = std::map<Text, int>;

// Quotes and dashes take their plain forms, and what the alphabet lacks is dropped.
Text in_alphabet(std::string_view utf8) {
  constexpr std::u32string_view kOther = U"’‘`´“”„–—\u00A0\n‿#º", kPlain = U"''''\"\"\"--   ♯°";
  Text text;
  for (const char32_t printed : std::filesystem::path(std::u8string(utf8.begin(), utf8.end())).u32string()) {
    const char32_t code = in_case(printed, kOther, kPlain);
    const bool repeated = (code == ' ' || code == '-') && (text.empty() || text.back() == ' ' || text.back() == code);
    if (!repeated && kAlphabet.find(code, 2) != Text::npos) text += code;
  }
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

void add_lines(std::vector<Text>& texts, const std::filesystem::path& file) {
  const std::string lines = read_file(file);
  for (const std::string_view line : split(lines, '\n')) {
    if (Text text = in_alphabet(line); !text.empty()) texts.push_back(std::move(text));
  }
}

// Common texts recur, but less than in the scores.
void add_counted(std::vector<Text>& texts, const Counts& counts) {
  for (const auto& [text, count] : counts) {
    if (text.size() < 60 && std::ranges::count_if(text, is_letter) > 1)
      texts.insert(texts.end(), nearest(std::pow(count, 0.6)), text);
  }
}

void add_lyrics(std::vector<Text>& lyrics, const Score& score) {
  constexpr std::size_t kVerseLength = 300;
  std::map<std::pair<int, int>, std::string> verses;
  const auto add = [&](std::string& verse) {
    if (Text text = in_alphabet(std::exchange(verse, {})); text.size() > 20) lyrics.push_back(std::move(text));
  };
  for_each_event(score, [&](const Event& event, Place place) {
    for (const Syllable& syllable : event.lyrics) {
      std::string& verse = verses[{place.staff, syllable.verse}];
      verse += syllable.text + (syllable.hyphen_after ? '-' : ' ');
      if (verse.size() > kVerseLength && !syllable.hyphen_after) add(verse);
    }
  });
  for (auto& [line, verse] : verses) add(verse);
}

Text codes_from(char32_t first, char32_t last, char32_t step = 1) {
  Text codes;
  for (char32_t code = first; code <= last; code += step) codes += code;
  return codes;
}

void add_fonts(WordsStock& stock, const std::filesystem::path& folder) {
  const auto load = [&](const char* family, const Text& codes) {
    std::vector<Typeface> faces = load_glyphs(find_files({folder / family}, {".otf", ".ttf"}), codes);
    if (faces.empty()) throw Error(concat("There are no usable fonts in ", (folder / family).string(), "."));
    return faces;
  };
  const Text latin = Text(kAlphabet.substr(2, kAlphabet.find(U'♯') - 2)) + U"’“”„–º#";
  stock.modern = load("modern", latin);
  stock.book = load("book", latin);
  stock.sans = load("sans", latin);
  stock.hand = load("hand", latin);
  stock.fancy = load("fancy", latin);
  for (Typeface& face : stock.hand) face.handwritten = true;
  const Text cyrillic = U"абвгдежзийклмнопрстуфхцчшщъыьэюяБГДИЛПЯ", greek = codes_from(U'α', U'ω');
  for (const Text& script : {cyrillic, greek, codes_from(U'א', U'ת'), codes_from(U'ぁ', U'ヶ', 3),
                             codes_from(0x4E00, 0x9F00, 61), codes_from(0xAC00, 0xD700, 56)}) {
    for (Typeface& face : load("foreign", script)) {
      if (face.glyphs.size() >= 20) stock.foreign.push_back(std::move(face));
    }
  }
  stock.music = load("music", codes_from(0xE047, 0xE050) + U"\uE062\uE07A\uE07C\uE0A2\uE0A3\uE0A4\uE511" +
                                  codes_from(0xE240, 0xE262) + codes_from(0xE4A0, 0xE4E7) + codes_from(0xE520, 0xE56D) +
                                  U"\uE610\uE612\uE614\uE650\uE655");
}

}  // namespace

WordsStock gather_words(const std::filesystem::path& sources, const std::vector<std::filesystem::path>& scores) {
  WordsStock stock;
  add_fonts(stock, sources / "fonts");
  add_lines(stock.lyrics, sources / "lyrics.txt");
  add_lines(stock.names, sources / "names.txt");
  add_lines(stock.words, sources / "words.txt");
  Counts directions, names;
  for (const std::filesystem::path& file : find_files(scores, {".musicxml"})) {
    Score score;
    try {
      score = read_score(file);
    } catch (const Error&) {
      continue;  // A corpus holds a few scores that are beyond the score model.
    }
    add_lyrics(stock.lyrics, score);
    for (const std::string& name : {score.title, score.composer}) ++names[in_alphabet(name)];
    for (const Part& part : score.parts) ++names[in_alphabet(part.name)];
    for (const Bar& bar : score.bars) {
      for (const StaffBar& staff : bar.staves) {
        for (const Direction& direction : staff.directions) {
          if (direction.kind == Direction::Kind::words) ++directions[in_alphabet(direction.text)];
        }
      }
    }
  }
  add_counted(stock.directions, directions);
  add_counted(stock.names, names);
  if (stock.directions.empty() || stock.lyrics.empty() || stock.names.empty() || stock.words.empty())
    throw Error("The corpus and the lists must hold lyrics, directions, names and words.");
  return stock;
}

}  // namespace primavista
