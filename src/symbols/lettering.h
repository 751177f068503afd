// What the line reader takes and gives. The trainer and the reader share this.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/numbers.h"
#include "primavista/image.h"

namespace primavista {

// A line of text is scaled so that its capitals are about kCapitalHeight pixels tall, and stand near kBaseline.
inline constexpr int kLineHeight = 32;
inline constexpr float kCapitalHeight = 16, kBaseline = 23;

// The network gives one frame for each column of cells. Its transformer sees two frames as one token.
inline constexpr int kFrameWidth = 2, kLineCellHeight = 4, kLineTokenWidth = 2 * kFrameWidth;
inline constexpr int kLineRows = kLineHeight / kLineCellHeight, kLineChannels = kFrameWidth * kLineCellHeight;

// The blank of CTC; any letter of another script; small letters and their capitals; the rest.
// A low line stands for a lyric's extender.
inline constexpr char32_t kForeign = U'\uFFFD', kHalfNote = U'\U0001D15E';
inline constexpr std::u32string_view kAlphabet =
    U"\n\uFFFD"
    U"abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïñòóôõöøœùúûüýąćčďęěłńňőřśšťůűźżž"
    U"ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØŒÙÚÛÜÝĄĆČĎĘĚŁŃŇŐŘŚŠŤŮŰŹŻŽ"
    U"ß0123456789 .,;:!?'\"-()[]/&+=*¡¿«»©°Δ♯♭\U0001D15E♩♪_";
inline constexpr int kLetterCount = count_of(kAlphabet);
inline constexpr std::u32string_view kSmallLetters = kAlphabet.substr(2, kAlphabet.find('A') - 2);
inline constexpr std::u32string_view kCapitals = kAlphabet.substr(kAlphabet.find('A'), kSmallLetters.size());

// What a letter is part of, going by its wording and setting. Names include titles and running text.
enum class TextKind : std::uint8_t { lyric, direction, chord, name };
inline constexpr int kTextKindCount = 4;

// A frame has logits for the alphabet, then for the kinds of text, then these. The first two are logits too.
enum class Trait : std::uint8_t {
  italic,
  starts_syllable,
  baseline,  // How far it lies below kBaseline, in quarters of kCapitalHeight.
  size,      // 4 times the logarithm of the capitals' height over kCapitalHeight.
};
inline constexpr int kTraitCount = 4, kFirstTrait = kLetterCount + kTextKindCount,
                     kFrameLogits = kFirstTrait + kTraitCount;

inline char32_t in_case(char32_t letter, std::u32string_view from, std::u32string_view to) {
  const std::size_t index = from.find(letter);
  return index == std::u32string_view::npos ? letter : to[index];
}
inline char32_t capital(char32_t letter) { return in_case(letter, kSmallLetters, kCapitals); }
inline char32_t small(char32_t letter) { return in_case(letter, kCapitals, kSmallLetters); }
inline bool is_letter(char32_t code) { return code == U'ß' || capital(code) != small(code); }

inline std::string utf8_of(std::u32string_view text) {
  const std::u8string bytes = std::filesystem::path(text).u8string();
  return {bytes.begin(), bytes.end()};
}

// The network's input, [row][frame][kLineChannels]. `line` holds ink, and is a whole number of tokens wide.
std::vector<std::uint8_t> line_cells(const Image& line);

// Rotary position codes, [token][kHeadWidth].
std::vector<float> line_angles(int tokens);

// [token][token]. Attention fades with distance, and keeps within each of the crops that lie side by side in a line.
// `crops` gives each token's crop.
inline constexpr float kOtherCropBias = -1e4F;
std::vector<float> line_bias(std::span<const int> crops);

}  // namespace primavista
