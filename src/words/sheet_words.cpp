#include "words/sheet_words.h"

#include "words/recognise.h"

namespace primavista {
namespace {

float weight_of(const Phrase& phrase) {
  float weight = 0;
  for (const Letter& letter : phrase.letters) weight += letter.code == ' ' ? 0 : letter.chance * letter.chance - 0.3F;
  return weight;
}

// Where crops overlap, text is read twice; the fuller and surer reading stays.
std::vector<Phrase> distinct(std::vector<Phrase> phrases) {
  std::ranges::stable_sort(phrases, std::greater(), weight_of);
  std::vector<Phrase> kept;
  std::vector<Region> cores;
  for (Phrase& phrase : phrases) {
    const float baseline = phrase.baseline();
    const Region core = {0, phrase.left(), baseline - 0.7F * phrase.size(), phrase.right(), baseline};
    const auto covers = [&](const Region& other) {
      const float shared = std::min(core.right, other.right) - std::max(core.left, other.left);
      return core.top < other.bottom && other.top < core.bottom && shared > 0.4F * (core.right - core.left);
    };
    if (std::ranges::any_of(cores, covers)) continue;
    cores.push_back(core);
    kept.push_back(std::move(phrase));
  }
  return kept;
}

std::vector<Phrase> joined(std::vector<std::vector<Phrase>> lists) {
  std::vector<Phrase> all;
  for (std::vector<Phrase>& list : lists) std::ranges::move(list, std::back_inserter(all));
  return all;
}

// The first reading tells where the baselines truly lie. Lyrics are then cut whole, with their hyphens and whatever
// had no letter standing free; and other text again if it is in doubt. Those rows' phrases are taken from `phrases`.
std::vector<Crop> second_crops(const InkPage& page, std::span<const StaffCurve> staves, std::vector<Phrase>& phrases) {
  std::vector<Crop> crops;
  for (const Row& row : lyric_rows(staves, phrases)) {
    int letters = 0;
    for (const int index : row.phrases) letters += phrases[index].letter_count();
    const StaffCurve& staff = staves[row.staff];
    const float reach = row.size * (letters > 8 ? 1000.F : 8.F);
    crops.push_back({row.staff, std::max(staff.left - row.size, phrases[row.phrases.front()].left() - reach),
                     std::min(staff.right + 2 * row.size, phrases[row.phrases.back()].right() + reach), row.offset,
                     row.size});
    for (const int index : row.phrases) phrases[index].letters.clear();
  }
  std::erase_if(phrases, [](const Phrase& phrase) { return phrase.letters.empty(); });
  for (const Phrase& phrase : phrases) {
    if (phrase.letter_count() == 0 ||
        std::ranges::all_of(phrase.letters, [](const Letter& l) { return l.chance > 0.9F; }))
      continue;
    const int staff = neighbours_of(staves, phrase.centre(), phrase.middle()).nearer();
    const float offset = phrase.baseline() - staves[staff].at(phrase.centre()).y;
    crops.push_back(widened(page, staves[staff], {staff, phrase.left(), phrase.right(), offset, phrase.size()}));
  }
  return crops;
}

// Moves the text that stands before staves into their labels.
void take_labels(SheetWords& words) {
  words.labels.resize(words.staves.size());
  std::ranges::stable_sort(words.phrases, {}, &Phrase::baseline);
  std::erase_if(words.phrases, [&](const Phrase& phrase) {
    const Neighbours near = neighbours_of(words.staves, phrase.centre(), phrase.middle());
    const int staff = near.nearer();
    if (phrase.right() > words.staves[staff].left + 0.5F * phrase.size()) return false;
    const bool between = near.above >= 0 && near.below >= 0 && words.systems[near.above] == words.systems[near.below] &&
                         std::min(near.up, near.down) > 0.3F * std::max(near.up, near.down);
    if (!between && std::min(near.up, near.down) > 0.5F) return false;
    if (phrase.letter_count() == 0 || !phrase.is_sure()) return true;
    for (int i = between ? near.above : staff; i <= (between ? near.below : staff); ++i)
      words.labels[i] += (words.labels[i].empty() ? "" : " ") + utf8_of(phrase.text());
    return true;
  });
}

}  // namespace

SheetWords read_words(const LineNetwork& network, const InkPage& page, std::span<const System> systems,
                      std::span<const Region> symbols, int threads) {
  SheetWords words;
  for (int system = 0; system < count_of(systems); ++system) {
    words.staves.insert(words.staves.end(), systems[system].staves.begin(), systems[system].staves.end());
    words.systems.resize(words.staves.size(), system);
  }
  if (words.staves.empty()) return words;
  const auto read = [&](const std::vector<Crop>& crops) {
    return joined(recognise(network, page, words.staves, crops, threads));
  };
  std::vector<Phrase> first = distinct(read(find_crops(page, words.staves, symbols)));
  std::vector<Phrase> second = read(second_crops(page, words.staves, first));
  words.phrases = distinct(joined({std::move(second), std::move(first)}));
  take_labels(words);
  return words;
}

}  // namespace primavista
