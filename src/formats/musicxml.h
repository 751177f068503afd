#pragma once

#include <array>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

Score read_musicxml(std::string_view text);

// With `note_ids`, each note and rest has the id "n<bar>_<staff>_<voice>_<event>_<note>", all counted from 0.
std::string write_musicxml(const Score& score, bool note_ids = false);

namespace musicxml {

inline constexpr std::string_view kSteps = "CDEFGAB";

// From kLongestValue down.
inline constexpr std::array<std::string_view, 14> kTypes = {"maxima",  "long",   "breve", "whole", "half",
                                                            "quarter", "eighth", "16th",  "32nd",  "64th",
                                                            "128th",   "256th",  "512th", "1024th"};

// Each in the order of its enum.
inline constexpr std::array<std::string_view, 6> kAccidentals = {"",        "sharp",        "flat",
                                                                 "natural", "double-sharp", "flat-flat"};
inline constexpr std::array<std::string_view, 5> kBarStyles = {"regular", "light-light", "light-heavy", "dashed",
                                                               "none"};

struct MarkElement {
  const char* group;  // The child of <notations> that holds it, if any.
  const char* name;
};
inline constexpr std::array<MarkElement, kMarkCount> kMarks = {{
    {"articulations", "staccato"},
    {"articulations", "staccatissimo"},
    {"articulations", "accent"},
    {"articulations", "strong-accent"},
    {"articulations", "tenuto"},
    {"articulations", "breath-mark"},
    {nullptr, "fermata"},
    {"ornaments", "trill-mark"},
    {"ornaments", "mordent"},
    {"ornaments", "inverted-mordent"},
    {"ornaments", "turn"},
    {"ornaments", "inverted-turn"},
    {nullptr, "arpeggiate"},
    {"technical", "up-bow"},
    {"technical", "down-bow"},
    {"technical", "harmonic"},
    {"ornaments", "other-ornament"},
}};

}  // namespace musicxml
}  // namespace primavista
