#include "words/terms.h"

#include <algorithm>

namespace primavista {
namespace {

constexpr auto kTerms = std::to_array<std::u32string_view>({
    U"accel",    U"accelerando", U"adagio",    U"agitato",    U"allargando", U"allegretto",  U"allegro",
    U"andante",  U"andantino",   U"animato",   U"arco",       U"assai",      U"calando",     U"cantabile",
    U"cresc",    U"cres",        U"crescendo", U"decresc",    U"decres",     U"decrescendo", U"dim",
    U"dimin",    U"diminuendo",  U"dolce",     U"dolcissimo", U"espress",    U"espressivo",  U"fine",
    U"fuoco",    U"grazioso",    U"langsam",   U"langsamer",  U"larghetto",  U"largo",       U"legato",
    U"leggiero", U"leggero",     U"lent",      U"lento",      U"maestoso",   U"marcato",     U"meno",
    U"moderato", U"modéré",      U"molto",     U"morendo",    U"mosso",      U"moto",        U"più",
    U"pizz",     U"poco",        U"presto",    U"rall",       U"rallent",    U"rallentando", U"rit",
    U"ritard",   U"ritardando",  U"riten",     U"ritenuto",   U"rubato",     U"scherzando",  U"sempre",
    U"simile",   U"smorz",       U"sostenuto", U"stacc",      U"staccato",   U"stringendo",  U"subito",
    U"tempo",    U"ten",         U"tenuto",    U"tranquillo", U"troppo",     U"vivace",
});

bool one_edit_apart(std::u32string_view a, std::u32string_view b) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if (a.size() < b.size()) std::swap(a, b);
  return a.size() > same && a.substr(same + 1) == b.substr(same + (a.size() == b.size() ? 1 : 0));
}

}  // namespace

bool mend_term(Phrase& word) {
  constexpr std::size_t kShortest = 5;
  std::vector<Letter>& letters = word.letters;
  const auto end = std::ranges::find_if_not(letters, is_letter, &Letter::code);
  std::u32string read;
  std::for_each(letters.begin(), end, [&](const Letter& letter) { read += small(letter.code); });
  if (read.empty() || count_of(read) != word.letter_count()) return false;
  if (std::ranges::find(kTerms, read) != kTerms.end()) return true;
  const auto near = std::ranges::find_if(
      kTerms, [&](std::u32string_view term) { return term.size() >= kShortest && one_edit_apart(read, term); });
  if (near == kTerms.end() ||
      std::all_of(letters.begin(), end, [](const Letter& letter) { return letter.chance > 0.98F; }))
    return false;
  const auto capitals =
      std::count_if(letters.begin(), end, [](const Letter& letter) { return letter.code != small(letter.code); });
  Letter like = letters.front();
  like.chance = word.mean(&Letter::chance);
  letters.insert(letters.erase(letters.begin(), end), near->size(), like);
  for (std::size_t i = 0; i < near->size(); ++i)
    letters[i].code = capitals > 2 || (i == 0 && like.code != small(like.code)) ? capital((*near)[i]) : (*near)[i];
  return true;
}

}  // namespace primavista
