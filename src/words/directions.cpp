#include <regex>

#include "base/text.h"
#include "score/walk.h"
#include "words/place_words.h"
#include "words/terms.h"

namespace primavista {
namespace {

constexpr float kReach = 8;  // In spaces from the staff.

// Takes a metronome mark off the end of a phrase.
std::optional<Tempo> take_tempo(Phrase& phrase) {
  static const std::regex kMark(R"( ?\(?(?:M\. ?M\.? ?)?([hqe])~ ?(\.?) ?= ?(?:ca?\.? ?)?([1-9]\d\d?)\b.*)");
  std::string text;  // One byte for each letter, but for a note's mark.
  for (const Letter& letter : phrase.letters) {
    const char32_t code = letter.code;
    text += code == kHalfNote ? "h~"
            : code == U'♩'    ? "q~"
            : code == U'♪'    ? "e~"
                              : std::string(1, code < 128 ? static_cast<char>(code) : '?');
  }
  std::smatch match;
  if (!std::regex_search(text, match, kMark)) return std::nullopt;
  const Fraction beat(match[2] == "." ? 3 : 2, match[1] == "h" ? 4 : match[1] == "q" ? 8 : 16);
  const Phrase mark = {
      {phrase.letters.begin() + std::min<std::ptrdiff_t>(match.position(), std::ssize(phrase.letters) - 1),
       phrase.letters.end()}};
  phrase.letters.resize(phrase.letters.size() - mark.letters.size());
  return mark.is_sure() ? std::optional(Tempo{beat, std::stoi(match[3])}) : std::nullopt;
}

// Drops what the spotter reads, such as dynamics, and fingerings and dashes. Nothing, if a word is in doubt.
Phrase wording_of(const Phrase& phrase) {
  static const std::regex kSign(R"(([pmfsrz]+|tr|Ped|8va?|8vb|loco|[0-9]+)\.?|[^a-zA-Z0-9]+)");
  std::vector<Phrase> words = phrase.split(0);
  const auto is_sign = [](const Phrase& word) {
    return std::regex_match(utf8_of(word.text()), kSign) || word.mean(&Letter::chance) < 0.6F;
  };
  const auto first = std::ranges::find_if_not(words, is_sign);
  auto end = words.end();
  while (end > first && end[-1].letter_count() == 0 && (end[-1].letters.size() == 1 || is_sign(end[-1]))) --end;
  Phrase kept;
  for (Phrase& word : std::span(first, end)) {
    const auto doubtful = [](const Letter& letter) { return is_letter(letter.code) && letter.chance < 0.88F; };
    if (mend_term(word) ? word.mean(&Letter::chance) < 0.7F
                        : !word.is_sure() || std::ranges::any_of(word.letters, doubtful))
      return {};
    kept.append(word);
  }
  std::erase_if(kept.letters, [](const Letter& letter) { return letter.code == '_'; });
  while (!kept.letters.empty() && (kept.letters.back().code == '-' || kept.letters.back().code == ' '))
    kept.letters.pop_back();
  return kept;
}

// Between a keyboard's staves, words belong to the upper. A sung staff has its words above it.
bool belongs_above(const Pile& pile, const Phrase& phrase, const Neighbours& near, const std::vector<bool>& sung) {
  if (near.above < 0 || near.below < 0) return near.above >= 0;
  const Lane &upper = pile.lanes[near.above], &lower = pile.lanes[near.below];
  if (upper.system == lower.system && upper.part == lower.part) return true;
  if (sung[upper.staff]) return false;
  return near.up + (phrase.italic() > 0.5F && upper.system == lower.system ? -1.5F : 1.F) < near.down;
}

}  // namespace

void place_directions(Score& score, std::span<Pile> piles) {
  std::vector<bool> sung(score.staff_count());
  for_each_event(
      score, [&](const Event& event, Place place) { sung[place.staff] = sung[place.staff] || !event.lyrics.empty(); });
  for (const Pile& pile : piles) {
    for (const Phrase& whole : pile.phrases) {
      const Neighbours near = pile.neighbours(whole);
      if (std::min(near.up, near.down) > kReach) continue;
      const bool under = belongs_above(pile, whole, near, sung);
      const Lane& lane = pile.lanes[under ? near.above : near.below];
      Phrase phrase = whole;
      if (const std::optional<Tempo> tempo = take_tempo(phrase))
        score.bars[lane.nearest_to(whole.left()).bar].tempo = tempo;
      phrase = wording_of(phrase);
      if (phrase.letter_count() < 3) continue;
      // Wording tells a direction from a footnote, but not a tempo in German from a title.
      const bool heads_music = !under && near.down < 6 &&
                               phrase.left() > pile.words->staves[near.below].left + 3 * lane.space &&
                               phrase.share(TextKind::lyric) < 0.5F;
      if (!heads_music && phrase.share(TextKind::direction) < 0.5F) continue;
      const Slot& slot = lane.nearest_to(phrase.left() + 0.6F * lane.space);
      score.bars[slot.bar].staves[lane.staff].directions.push_back(
          {slot.onset, Direction::Kind::words, utf8_of(phrase.text()), !under});
    }
  }
}

}  // namespace primavista
