#include <map>
#include <regex>
#include <utility>

#include "score/walk.h"
#include "words/place_words.h"
#include "words/syllables.h"

namespace primavista {
namespace {

constexpr float kMostMisfit = 2.6F;
constexpr float kFirstVerseReach = 9, kVerseReach = 5;  // In spaces from the staff, and from the verse before.

struct Verse {
  Pile* pile = nullptr;
  int lane = 0;
  std::vector<int> phrases;
  Underlay underlay;
  bool telling = false;  // Whether it alone shows its staff to be sung.
};

// Directions are sometimes spread out with hyphens, as lyrics are.
bool is_spread_direction(const Phrase& line) {
  static const std::regex kWords(
      "((de)?cres(c(en(do)?)?)?|dimin(u(en(do)?)?)?|rit(ar(dan(do)?)?|enuto)?|rall(entando)?|"
      "accel(erando)?|stringendo|calando|morendo|smorzando|sempre|molto|poco|a|al|e|piu|do|cen|scen|en|nu|dan)+");
  std::string letters;
  for (const Letter& letter : line.letters) {
    if (small(letter.code) >= 'a' && small(letter.code) <= 'z') letters += static_cast<char>(small(letter.code));
  }
  return letters.size() < 40 && line.italic() > 0.5F && std::regex_match(letters, kWords);
}

// The phrases of a row that are in the style of its lyrics, as one.
Phrase line_of(const Pile& pile, std::vector<int>& members) {
  const auto join = [&] {
    Phrase line;
    for (const int index : members) line.append(pile.phrases[index]);
    return line;
  };
  const Phrase whole = join();
  std::erase_if(members, [&](int index) {
    const Phrase& phrase = pile.phrases[index];
    const bool other_style = std::abs(phrase.italic() - whole.italic()) > 0.6F || phrase.size() > 1.35F * whole.size();
    return phrase.letter_count() > 0 &&
           ((other_style && phrase.share(TextKind::lyric) < 0.5F) || phrase.mean(&Letter::chance) < 0.6F);
  });
  return join();
}

void find_verses(Pile& pile, std::vector<Verse>& verses) {
  std::vector<float> reaches(pile.lanes.size(), kFirstVerseReach);
  for (Row& row : lyric_rows(pile.words->staves, pile.phrases)) {
    const Phrase line = line_of(pile, row.phrases);
    if (line.letter_count() < 2 || !line.may_be_sung() || line.mean(&Letter::chance) < 0.8F ||
        line.text().find(kForeign) != std::u32string::npos || is_spread_direction(line))
      continue;
    const Neighbours near = pile.neighbours(line);
    Verse under = {&pile, near.above, row.phrases, {{}, 1e9F}}, over = {&pile, near.below, row.phrases, {{}, 1e9F}};
    if (near.above >= 0 && near.up < reaches[near.above]) under.underlay = underlay(line, pile.lanes[near.above]);
    if (near.below >= 0 && near.down < kFirstVerseReach) over.underlay = underlay(line, pile.lanes[near.below]);
    // Lyrics stand above their staff only where they must, so that needs a far better fit.
    const bool sung_above =
        under.underlay.misfit > kMostMisfit && over.underlay.misfit < 0.5F && over.underlay.syllables.size() > 3;
    if (!sung_above && under.underlay.misfit > kMostMisfit) continue;
    if (!sung_above) reaches[near.above] = near.up + kVerseReach;
    Verse& verse = verses.emplace_back(sung_above ? std::move(over) : std::move(under));
    verse.telling = count_of(verse.underlay.syllables) >= (line.italic() > 0.5F ? 7 : 4) &&
                    verse.underlay.misfit < 0.7F * kMostMisfit && line.is_sure() && line.share(TextKind::lyric) > 0.7F;
  }
}

// A hyphen at a line's end is printed on one side of the break, or on both.
void pair_hyphens(Score& score) {
  std::map<std::pair<int, int>, Syllable*> latest;
  for_each_event_in_time(score, [&](Event& event, Place place) {
    for (Syllable& syllable : event.lyrics) {
      Syllable* before = std::exchange(latest[{place.staff, syllable.verse}], &syllable);
      if (before) before->hyphen_after = syllable.hyphen_before = before->hyphen_after || syllable.hyphen_before;
    }
  });
}

}  // namespace

void place_lyrics(Score& score, std::span<Pile> piles) {
  std::vector<Verse> verses;
  for (Pile& pile : piles) find_verses(pile, verses);
  std::vector<bool> sung(score.staff_count());
  for (const Verse& verse : verses) {
    if (verse.telling) sung[verse.pile->lanes[verse.lane].staff] = true;
  }
  std::map<const Lane*, int> numbers;
  for (Verse& verse : verses) {
    const Lane& lane = verse.pile->lanes[verse.lane];
    if (!sung[lane.staff]) continue;
    const int number = ++numbers[&lane];
    for (auto& [event, syllable] : verse.underlay.syllables) {
      syllable.verse = number;
      event->lyrics.push_back(std::move(syllable));
    }
    for (const int index : verse.phrases) verse.pile->phrases[index].letters.clear();
  }
  for (Pile& pile : piles) std::erase_if(pile.phrases, [](const Phrase& phrase) { return phrase.letters.empty(); });
  pair_hyphens(score);
}

}  // namespace primavista
