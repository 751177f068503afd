// The tokens of Humdrum that hold words: syllables, chord symbols, tempos, layout comments and reference records.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

// In the order of HeadShape.
inline constexpr std::array<std::string_view, 5> kKernHeads = {"regular", "x", "diamond", "slash", "triangle"};

Syllable parse_kern_syllable(std::string_view token, int verse);
std::string kern_syllable(const Syllable& syllable);

// Of a **mxhm spine, such as "B- minor-seventh/F". The token is empty for what is no chord.
std::optional<std::string> parse_mxhm(std::string_view token);
std::string mxhm_token(std::string_view chord_symbol);

// The value of a layout comment's parameter: "dolce" for "t" in "!LO:TX:a:t=dolce", and "" for "a".
std::optional<std::string> layout_parameter(std::string_view comment, std::string_view name);
std::string layout_value(std::string_view text);

// Such as "[quarter-dot]=60".
std::optional<Tempo> parse_kern_tempo(std::string_view text);
std::string kern_tempo(const Tempo& tempo);

// Takes a line such as "!!!COM: Bach" into the score.
void read_reference_record(std::string_view line, Score& score);
std::string reference_record(const Remark& remark);

}  // namespace primavista
