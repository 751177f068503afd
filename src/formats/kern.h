#pragma once

#include <array>
#include <string>
#include <string_view>

#include "formats/findings.h"

namespace primavista {

Score read_kern(std::string_view text, Findings* findings = nullptr);
std::string write_kern(const Score& score, bool reduced = false);
std::set<std::string> kern_losses(const Score& score);

// In the order of Mark.
inline constexpr std::array<std::string_view, kMarkCount> kKernMarks = {"'", "`", "^", "^^", "~", ",", ";", "t", "w",
                                                                        "m", "S", "$", ":",  "v", "u", "o", "O"};

// By octaves of shift, from -2 to 2.
inline constexpr std::array<std::string_view, 5> kKernOctaveLines = {"15ba", "8ba", "", "8va", "15ma"};

}  // namespace primavista
