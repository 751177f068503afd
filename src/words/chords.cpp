#include <set>

#include "formats/chord_symbols.h"
#include "words/place_words.h"

namespace primavista {
namespace {

constexpr float kReach = 7.5F;  // In spaces above the staff.

struct Chord {
  std::u32string text;
  const Lane* lane = nullptr;
  float x = 0;  // Of its first letter.
  float centre = 0;
  float likeness = 0;  // How much it looks like a chord symbol, from 0 to 1.
};

// In the score's spelling. Where a document has H, its B is B flat.
std::string spelled(std::u32string_view printed, bool german) {
  std::u32string text;
  for (std::size_t i = 0; i < printed.size(); ++i) {
    const char32_t code = printed[i], next = i + 1 < printed.size() ? printed[i + 1] : 0;
    if (code == 'H') {
      text += 'B';
    } else if (code == 'B' && german && next != 'b' && next != U'♭') {
      text += U"Bb";
    } else {
      text += in_case(code, U"♯♭", U"#b");
    }
  }
  return utf8_of(text);
}

bool is_chord(std::u32string_view text) {
  if (text.size() > 2 && text.front() == '(' && text.back() == ')') text = text.substr(1, text.size() - 2);
  return text == U"N.C." || parse_chord_symbol(spelled(text, false));
}

// The chord symbols that a phrase consists of, if it does. Numbers of bars and endings may stand among them.
std::vector<Chord> chords_in(const Pile& pile, const Phrase& phrase) {
  const Neighbours near = pile.neighbours(phrase);
  if (near.down > kReach || near.down < 0) return {};
  std::vector<Chord> chords;
  for (Phrase& word : phrase.split(0)) {
    if (word.letter_count() == 0) continue;
    word.letters.erase(word.letters.begin(),
                       word.letters.begin() + static_cast<std::ptrdiff_t>(word.text().find_first_not_of(U"12.")));
    // Alone, a C has only its size to tell it from a small one.
    const float own = word.share(TextKind::chord);
    if (word.letters.size() == 1 && word.letters[0].code == 'c' && own > 0.3F) word.letters[0].code = 'C';
    if (!is_chord(word.text())) return {};
    if (word.mean(&Letter::chance) > 0.6F && word.share(TextKind::lyric) < 0.8F)
      chords.push_back({word.text(), &pile.lanes[near.below], word.letters[0].x, word.centre(), own});
  }
  return chords;
}

// Rehearsal letters are few, and never recur. Fingerings and accents may pass for a letter, but for only one.
bool is_harmony(std::span<const Chord> chords, const Pile& pile) {
  std::set<std::u32string> names;
  std::set<const Lane*> lanes;
  float likeness = 0;
  for (const Chord& chord : chords) {
    likeness += chord.likeness / static_cast<float>(chords.size());
    names.insert(chord.text);
    lanes.insert(chord.lane);
  }
  const bool bare = std::ranges::all_of(names, [](const std::u32string& name) { return name.size() == 1; });
  const int systems = pile.lanes.back().system + 1;
  return likeness > 0.5F && names.size() > 1 && chords.size() > lanes.size() && 2 * count_of(chords) > systems &&
         !(bare && names.size() == chords.size());
}

// A symbol begins at its note, or is centred on it. One that is far from any note lies on a beat between two.
void add_chord(Score& score, const Chord& chord, const std::string& text) {
  const Lane& lane = *chord.lane;
  const auto distance = [&](const Slot& slot) {
    return std::max({0.F, chord.x - slot.x, slot.x - chord.centre}) + 0.3F * std::abs(slot.x - chord.x);
  };
  const Slot* slot = &*std::ranges::min_element(lane.slots, {}, distance);
  Fraction onset = slot->onset;
  if (distance(*slot) > 2.5F * lane.space && chord.x > lane.slots.front().x) {
    const Slot& held = *std::prev(std::ranges::find_if(lane.slots, [&](const Slot& s) { return s.x >= chord.x; }));
    const Bar& bar = score.bars[held.bar];
    const bool last = &held == &lane.slots.back() || (&held + 1)->bar != held.bar;
    const float end = last ? bar.staves[lane.staff].region.right : (&held + 1)->x;
    const double quarters = 4 * ((last ? bar.length : (&held + 1)->onset) - held.onset).value();
    const int beat = nearest(quarters * (chord.x - held.x) / (end - held.x));
    if (beat < quarters) std::tie(slot, onset) = std::pair(&held, held.onset + Fraction(beat, 4));
  }
  const auto kind = parse_chord_symbol(text) ? Direction::Kind::chord_symbol : Direction::Kind::words;
  score.bars[slot->bar].staves[lane.staff].directions.push_back({onset, kind, text, true});
}

}  // namespace

void place_chords(Score& score, std::span<Pile> piles) {
  std::vector<Chord> all;
  for (Pile& pile : piles) {
    std::vector<Chord> chords;
    std::vector<Phrase> others;
    for (const Phrase& phrase : pile.phrases) {
      const std::vector<Chord> found = chords_in(pile, phrase);
      chords.insert(chords.end(), found.begin(), found.end());
      if (found.empty()) others.push_back(phrase);
    }
    if (chords.empty() || !is_harmony(chords, pile)) continue;
    pile.phrases = std::move(others);
    all.insert(all.end(), chords.begin(), chords.end());
  }
  // One bare H may be a rehearsal letter, or misread.
  int evidence = 0;
  for (const Chord& chord : all)
    evidence += chord.text == U"H" ? 1 : chord.text.find('H') != std::u32string::npos ? 2 : 0;
  const bool german = evidence >= 2;
  for (const Chord& chord : all) add_chord(score, chord, spelled(chord.text, german));
}

}  // namespace primavista
