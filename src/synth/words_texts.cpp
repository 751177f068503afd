#include "synth/words_texts.h"

namespace primavista {
namespace {

using Text = std::u32string;
constexpr std::size_t kLongest = 48;

Text digits(int number) {
  const std::string text = std::to_string(number);
  return {text.begin(), text.end()};
}

// Letters that no language predicts, so that the network must look.
Text nonsense(Random& random) {
  Text word;
  const bool anything = random.chance(0.35);
  for (int count = random.between(1, 8); count > 0; --count) {
    const char32_t code = anything ? kAlphabet[random.between(2, kLetterCount - 7)]
                                   : random.pick(kSmallLetters.substr(0, random.chance(0.85) ? 26 : Text::npos));
    if (code != ' ' && code != '-') word += code;
  }
  return word.empty() ? U"x" : word;
}

Text hyphenated(const Text& word, Random& random) {
  const auto vowel = [&](std::size_t i) {
    return std::u32string_view(U"aeiouyàáâãäåæèéêëìíîïòóôõöøœùúûüýąęěőůű").find(small(word[i])) != Text::npos;
  };
  Text result;
  bool sounded = false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (sounded && i + 1 < word.size() && is_letter(word[i]) && !vowel(i) && vowel(i + 1) && random.chance(0.9)) {
      result += '-';
    }
    result += word[i];
    sounded = sounded || vowel(i);
  }
  return result;
}

// Words of one language, or nonsense, with capitals and stops here and there.
Text word_salad(const WordsStock& stock, std::size_t length, bool sung, Random& random) {
  constexpr int kReach = 2000;
  const int centre = random.below(count_of(stock.words)), size = count_of(stock.words);
  const bool meaningless = random.chance(0.3);
  Text text;
  while (text.size() < length) {
    Text word = meaningless ? nonsense(random) : stock.words[(centre + random.below(kReach)) % size];
    if (random.chance(sung ? 0.2 : 0.5)) word[0] = capital(word[0]);
    if (random.chance(0.15)) word += random.pick(std::u32string_view(U",,,,..;:!?'"));
    text += (text.empty() ? U"" : U" ") + (sung ? hyphenated(word, random) : word);
  }
  return text;
}

Text lyric(const WordsStock& stock, Random& random) {
  Text text = random.chance(0.06) ? digits(random.between(1, 6)) + U". " : U"";
  if (random.chance(0.27)) return text + word_salad(stock, kLongest, true, random);
  while (text.size() < kLongest) {
    const Text& verse = random.pick(stock.lyrics);
    const std::size_t gap = verse.find_last_of(U" -", random.below(count_of(verse)));
    if (!text.empty() && text.back() != ' ') text += ' ';
    text += verse.substr(gap + 1, kLongest);
  }
  return text;
}

Text direction(const WordsStock& stock, Random& random) {
  if (random.chance(0.07)) {
    const Text mark = random.pick({U"♩", U"♩", U"♩.", U"♪", U"\U0001D15E", U"\U0001D15E", U"\U0001D15E."}) +
                      Text(random.pick({U" = ", U" = ", U"=", U" = ca. "})) + digits(random.between(40, 208));
    return random.pick({U"", U"Allegro ", U"Andante ", U"Moderato ", U"M.M. "}) +
           (random.chance(0.4) ? U"(" + mark + U")" : mark);
  }
  Text text = random.pick(stock.directions);
  if (random.chance(0.15)) text[0] = capital(text[0]);
  if (random.chance(0.15) && is_letter(text.back())) text += '.';
  return text;
}

Text chord(Random& random) {
  const auto root = [&] {
    Text text(1, random.pick(std::u32string_view(U"AAABBBCCCDDDEEEFFFGGGH")));
    if (random.chance(0.27)) text += random.pick({U'♯', U'♭', U'♭', U'b'});
    return text;
  };
  Text text = root();
  if (random.chance(0.4))
    text += random.pick({U"m", U"m", U"m", U"m", U"m", U"m", U"min", U"mi", U"-", U"dim", U"aug", U"+"});
  if (random.chance(0.45)) {
    Text figures = random.chance(0.45)
                       ? U"7"
                       : random.pick({U"6",    U"9",   U"11",   U"13",   U"5",     U"2",    U"4",   U"maj7", U"maj7",
                                      U"Maj7", U"M7",  U"ma7",  U"maj9", U"Δ",     U"Δ7",   U"°",   U"°7",   U"ø",
                                      U"ø7",   U"sus", U"sus4", U"sus2", U"7sus4", U"add9", U"6/9", U"7",    U"7"});
    if (random.chance(0.15)) {
      const Text change = random.pick({U"♭5", U"♯5", U"♭9", U"♯9", U"♯11", U"♭13", U"b5", U"b9", U"add9"});
      figures += random.chance(0.4) ? U"(" + change + U")" : change;
    }
    text += kRaise + figures + kLower;
  }
  if (random.chance(0.12)) text += U"/" + root();
  if (random.chance(0.01)) return U"N.C.";
  return random.chance(0.04) ? U"(" + text + U")" : text;
}

Text name(const WordsStock& stock, Random& random) {
  Text text = random.chance(0.3) ? word_salad(stock, random.between(3, 40), false, random) : random.pick(stock.names);
  if (text.size() > 24 && random.chance(0.5)) text.erase(0, text.rfind(' ', random.below(count_of(text))) + 1);
  if (random.chance(0.1)) {
    text +=
        random.pick({U", Op. ", U" No. ", U" N° ", U" ", U" © 1", U" BWV ", U" K. "}) + digits(random.between(1, 999));
  } else if (random.chance(0.04)) {
    text += random.pick({U" in B♭", U" in E♭", U" in F♯", U" I", U" II", U" III", U" IV", U" 1", U" 2"});
  }
  if (random.chance(0.2) && is_letter(text.back())) text += '.';
  if (random.chance(0.05)) text = U"(" + text + U")";
  return text;
}

}  // namespace

Text random_text(TextKind kind, const WordsStock& stock, Random& random) {
  switch (kind) {
    case TextKind::lyric: return lyric(stock, random);
    case TextKind::direction: return direction(stock, random);
    case TextKind::chord: return chord(random);
    default: return name(stock, random);
  }
}

Text random_number(Random& random) {
  return digits(random.below(random.pick({6, 6, 10, 100, 1000}))) + (random.chance(0.15) ? U"." : U"");
}

}  // namespace primavista
