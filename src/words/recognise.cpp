#include "words/recognise.h"

#include <utility>

#include "base/parallel.h"

namespace primavista {
namespace {

constexpr float kRibbonWidth = 256;  // Short crops are laid side by side up to about this, to share a call.
constexpr float kPhraseGap = 2.4F;

template <std::size_t Count>
std::array<float, Count> softmax(const float* logits) {
  std::array<float, Count> chances = {};
  const float highest = *std::max_element(logits, logits + Count);
  float sum = 0;
  for (std::size_t i = 0; i < Count; ++i)
    sum += chances[i] = logits[i] > highest - 12 ? std::exp(logits[i] - highest) : 0;
  for (float& chance : chances) chance /= sum;
  return chances;
}

Letter letter_of(char32_t code, float chance, const float* logits, float x, const StaffCurve& staff, const Crop& crop) {
  const auto trait = [&](Trait which) { return logits[kFirstTrait + static_cast<int>(which)]; };
  return {code,
          x,
          staff.at(x).y + crop.offset + trait(Trait::baseline) * crop.size / 4,
          crop.size * std::exp(std::clamp(trait(Trait::size) / 4, -1.F, 1.F)),
          chance,
          sigmoid(trait(Trait::italic)),
          sigmoid(trait(Trait::starts_syllable)),
          softmax<kTextKindCount>(logits + kLetterCount)};
}

// A capital often stands a little apart from the rest of its word, and is seldom a word itself.
float least_space(const Phrase& phrase, char32_t next) {
  const std::span letters = phrase.letters;
  const bool initial = !letters.empty() && (letters.size() == 1 || letters[letters.size() - 2].code == ' ');
  const bool capital_alone = initial && letters.back().code != small(letters.back().code);
  return capital_alone && next != capital(next) &&
                 std::u32string_view(U"AIO").find(letters.back().code) == std::u32string_view::npos
             ? 0.99F
             : 0.5F;
}

// The likeliest class of each frame, with repeats and blanks dropped. A space may be given anywhere in its gap, so
// its chances there are combined.
Phrase decode(std::span<const float> logits, const StaffCurve& staff, const Crop& crop) {
  constexpr std::size_t kSpace = kAlphabet.find(' ');
  Phrase phrase;
  std::size_t previous = 0;
  float space = 0;
  for (int frame = 0; frame < count_of(logits) / kFrameLogits; ++frame) {
    const float* own = &logits[static_cast<std::size_t>(frame) * kFrameLogits];
    auto chances = softmax<kLetterCount>(own);
    const float gap = std::exchange(chances[kSpace], 0.F);
    const std::size_t best = std::max_element(chances.begin() + 1, chances.end()) - chances.begin();
    const std::size_t given = chances[0] + gap > 0.6F ? 0 : best;
    space += (1 - space) * gap;
    if (std::exchange(previous, given) == given && given != 0) {
      phrase.letters.back().chance = std::max(phrase.letters.back().chance, chances[best]);
    } else if (given != 0) {
      const float x = crop.left + crop.size / kCapitalHeight * kFrameWidth * (static_cast<float>(frame) + 0.5F);
      const bool far = !phrase.letters.empty() && x - phrase.letters.back().x > kPhraseGap * crop.size;
      if (std::exchange(space, 0.F) > least_space(phrase, kAlphabet[best]) || far) phrase.letters.push_back({' ', x});
      phrase.letters.push_back(letter_of(kAlphabet[best], chances[best], own, x, staff, crop));
    }
  }
  return phrase;
}

}  // namespace

std::vector<std::vector<Phrase>> recognise(const LineNetwork& network, const InkPage& page,
                                           std::span<const StaffCurve> staves, std::span<const Crop> crops,
                                           int threads) {
  std::vector<int> starts;  // Each ribbon's first crop.
  float filled = kRibbonWidth;
  for (int i = 0; i < count_of(crops); ++i) {
    const float width = (crops[i].right - crops[i].left) / crops[i].size * kCapitalHeight;
    if (filled + width > kRibbonWidth) {
      starts.push_back(i);
      filled = 0;
    }
    filled += width;
  }
  starts.push_back(count_of(crops));

  std::vector<std::vector<Phrase>> phrases(crops.size());
  parallel_for(count_of(starts) - 1, threads, [&](int index) {
    std::vector<Image> lines;
    std::vector<int> owners;
    for (int i = starts[index]; i < starts[index + 1]; ++i) {
      lines.push_back(cut_line(page, staves[crops[i].staff], crops[i]));
      owners.insert(owners.end(), lines.back().width / kLineTokenWidth, i);
    }
    Image ribbon(count_of(owners) * kLineTokenWidth, kLineHeight);
    for (int y = 0; y < kLineHeight; ++y) {
      std::uint8_t* next = ribbon.row(y);
      for (const Image& line : lines) next = std::copy_n(line.row(y), line.width, next);
    }
    const std::vector<float> logits =
        network.read(line_cells(ribbon), line_angles(count_of(owners)), line_bias(owners));
    std::span rest(logits);
    for (int i = starts[index]; i < starts[index + 1]; ++i) {
      const int count = lines[i - starts[index]].width / kFrameWidth * kFrameLogits;
      phrases[i] = decode(rest.first(count), staves[crops[i].staff], crops[i]).split(kPhraseGap);
      rest = rest.subspan(count);
    }
  });
  return phrases;
}

}  // namespace primavista
