#pragma once

#include <array>
#include <string>
#include <string_view>

#include "formats/findings.h"

namespace primavista {

Score read_musicxml(std::string_view text, Findings* findings = nullptr);

// For the engraver, each note and rest has the id "n<bar>_<staff>_<voice>_<event>_<note>", all counted from 0, and
// what it has no label for is left out: tempos, rehearsal marks, other marks and lyric lines.
std::string write_musicxml(const Score& score, bool for_engraver = false);

// Between MusicXML and its compressed form, .mxl.
std::string pack_mxl(std::string_view musicxml);
std::string unpack_mxl(std::string_view bytes);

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

inline constexpr std::array<std::string_view, 5> kHeads = {"normal", "x", "diamond", "slash", "triangle"};

// Reference records, and the types of <creator> that they are.
inline constexpr std::array<std::pair<const char*, const char*>, 3> kCreators = {
    {{"LYR", "lyricist"}, {"LAR", "arranger"}, {"TRN", "translator"}}};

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

// Those of Event::other_marks that have an element, apart from fingers.
inline constexpr std::array<std::pair<std::string_view, MarkElement>, 4> kOtherMarks = {{
    {"slide", {"articulations", "scoop"}},
    {"plus", {"technical", "stopped"}},
    {"snap", {"technical", "snap-pizzicato"}},
    {"thumb", {"technical", "thumb-position"}},
}};

}  // namespace musicxml
}  // namespace primavista
