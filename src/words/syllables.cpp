#include "words/syllables.h"

#include <utility>

namespace primavista {
namespace {

// Costs are in nats, more or less.
constexpr float kLostCost = 7, kElisionCost = 5, kBareNoteCost = 3, kNever = 1e9F;
constexpr int kLongestSyllable = 14;

// A letter of a syllable, and what parts it from the one before.
struct Unit {
  Letter letter;
  bool space = false, hyphen = false, extender = false;
  float cut = kNever;  // The cost of beginning a syllable here.
  float join = 0;      // And of not doing so.
};

bool is_vowel(char32_t code) {
  return std::u32string_view(U"aeiouyàáâãäåæèéêëìíîïòóôõöøœùúûüýąęěőůű").find(small(code)) != std::u32string_view::npos;
}

// As in "2.", which is kept at the head of the syllable that follows.
bool is_verse_number(std::u32string_view text) { return text.size() == 2 && text[1] == '.'; }

// The last unit has no letter.
std::vector<Unit> units_of(const Phrase& line) {
  std::vector<Unit> units(1);
  for (const Phrase& word : line.split(0)) {
    const bool number = word.letter_count() == 0 && word.text().find_first_of(U"0123456789") != std::u32string::npos;
    if (number && !is_verse_number(word.text())) continue;
    units.back().space = true;
    for (const Letter& letter : word.letters) {
      if (letter.code == '-' || letter.code == '_') {
        (letter.code == '-' ? units.back().hyphen : units.back().extender) = true;
      } else {
        units.back().letter = letter;
        units.emplace_back();
      }
    }
  }
  bool numbered = false;  // The latest syllable is a verse's number so far.
  for (std::size_t i = 0; i < units.size(); ++i) {
    Unit& unit = units[i];
    const char32_t code = unit.letter.code, before = i > 0 ? units[i - 1].letter.code : 0;
    const bool stopped = std::u32string_view(U",.;:!?").find(before) != std::u32string_view::npos;
    if (stopped && unit.hyphen) std::tie(unit.hyphen, unit.extender) = std::pair(false, true);
    const bool digit = code >= '0' && code <= '9';
    if (std::exchange(numbered, digit || (numbered && code == '.')) && code != 0) {
      unit.space = unit.space || is_letter(code);
    } else if (i == 0 || code == 0 || unit.hyphen || unit.extender) {
      unit.cut = 0;
      unit.join = 2 * kElisionCost;
    } else if (unit.space || (stopped && is_letter(code))) {
      unit.cut = 0;
      const float gap = (unit.letter.x - units[i - 1].letter.x) / unit.letter.size;
      unit.join = (is_letter(code) || digit ? kElisionCost : 0) + 5 * std::max(0.F, gap - 1.5F);
      unit.space = true;
    } else if (is_letter(code)) {
      const bool usual = !is_vowel(code) && is_vowel(units[i + 1].letter.code);
      const float chance = std::clamp(unit.letter.starts_syllable, usual ? 0.03F : 0.003F, 0.95F);
      unit.cut = 1 - std::log(chance);
      unit.join = -std::log(1 - chance);
    }
  }
  return units;
}

// Whether a note goes on from the one before, and so is likely to have no syllable of its own.
std::vector<bool> carried_notes(std::span<const Slot> notes) {
  std::vector<bool> carried;
  int slurs = 0, beams = 0;
  for (const Slot& slot : notes) {
    const Event& event = *slot.event;
    carried.push_back(slurs > 0 || beams > 0 || !event.slur_stops.empty() || event.notes.back().tie_stop);
    slurs = std::max(0, slurs - count_of(event.slur_stops)) + count_of(event.slur_starts);
    beams = event.beams_to_next;
  }
  return carried;
}

// A syllable is centred under its note, or begins with it.
float distance_cost(std::span<const Unit> syllable, const Slot& note, float space) {
  const auto sounded = [](const Unit& unit) { return is_letter(unit.letter.code); };
  const auto last = std::find_if(syllable.rbegin(), syllable.rend(), sounded);
  if (last == syllable.rend()) return kNever;
  const float first = std::ranges::find_if(syllable, sounded)->letter.x, centre = (first + last->letter.x) / 2;
  const float off =
      std::max({0.F, first - note.x, note.x - centre}) / space + 0.15F * std::abs(note.x - centre) / space;
  return (off < 2 ? 0.5F * off * off : 2 * off - 2) + (note.event->notes.back().tie_stop ? 1.5F : 0);
}

// A syllable has one run of vowels, unless it has a mute e or an elision.
float sound_cost(std::span<const Unit> syllable) {
  int runs = 0;
  for (std::size_t i = 0; i < syllable.size(); ++i) {
    runs += is_vowel(syllable[i].letter.code) && (i == 0 || !is_vowel(syllable[i - 1].letter.code));
  }
  return runs == 0 ? 4 : 1.5F * static_cast<float>(runs - 1);
}

Syllable syllable_of(std::span<const Unit> units, const Unit& next) {
  std::u32string text;
  for (const Unit& unit : units) {
    if (!text.empty() && unit.space && !unit.hyphen && is_letter(unit.letter.code)) text += ' ';
    text += unit.letter.code;
  }
  const bool cut_word = !next.space && !next.extender && next.letter.code != 0;
  return {utf8_of(text), 1, units.front().hyphen, next.hyphen || cut_word, next.extender && !next.hyphen};
}

}  // namespace

Underlay underlay(const Phrase& line, const Lane& lane) {
  const std::vector<Unit> units = units_of(line);
  std::vector<Slot> notes;
  std::ranges::copy_if(lane.slots, std::back_inserter(notes),
                       [](const Slot& s) { return s.event && !s.event->is_rest(); });
  const std::vector<bool> carried = carried_notes(notes);

  // The cheapest way to use up so many units (x) and notes (y), and its last step.
  struct Way {
    float cost = kNever;
    int units = 0, notes = 0;
  };
  Grid<Way> ways(count_of(units), count_of(notes) + 1);
  ways.at(0, 0).cost = 0;
  for (int u = 0; u < ways.width; ++u) {
    for (int n = 0; n < ways.height; ++n) {
      const float so_far = ways.at(u, n).cost;
      if (so_far >= kNever) continue;
      const auto step = [&](int unit_count, int note_count, float cost) {
        Way& way = ways.at(u + unit_count, n + note_count);
        if (so_far + cost < way.cost) way = {so_far + cost, unit_count, note_count};
      };
      const bool within = u > 0 && u + 1 < ways.width, noted = n + 1 < ways.height;
      if (noted) step(0, 1, carried[n] ? 0 : within ? kBareNoteCost : kBareNoteCost / 6);
      float joins = 0;
      for (int count = 1; count <= kLongestSyllable && u + count < ways.width; joins += units[u + count++].join) {
        const float cost = joins + units[u + count].cut;
        if (cost >= kNever) continue;
        step(count, 0, cost + kLostCost);
        const auto syllable = std::span(units).subspan(u, count);
        if (noted) step(count, 1, cost + sound_cost(syllable) + distance_cost(syllable, notes[n], lane.space));
      }
    }
  }

  Underlay result;
  int u = ways.width - 1, n = ways.height - 1, pieces = 0;
  if (ways.at(u, n).cost >= kNever) return {{}, kNever};
  while (u > 0 || n > 0) {
    const Way way = ways.at(u, n);
    u -= way.units;
    n -= way.notes;
    if (way.units == 0) continue;
    ++pieces;
    result.misfit += way.cost - ways.at(u, n).cost;
    if (way.notes > 0)
      result.syllables.emplace_back(notes[n].event,
                                    syllable_of(std::span(units).subspan(u, way.units), units[u + way.units]));
  }
  std::ranges::reverse(result.syllables);
  result.misfit /= static_cast<float>(std::max(1, pieces));
  return result;
}

}  // namespace primavista
