#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "formats/findings.h"

namespace primavista {

std::vector<Score> read_abc(std::string_view text, std::vector<std::string>* skipped, Findings* findings = nullptr);
std::string write_abc(std::span<const Score> tunes);
std::set<std::string> abc_losses(const Score& score);

namespace abc {

// Names of decorations, each in the order of its enum.
inline constexpr std::array<std::string_view, kMarkCount> kMarks = {
    "staccato",     "wedge", "accent",       "marcato",  "tenuto", "breath",  "fermata", "trill", "mordent",
    "pralltriller", "turn",  "invertedturn", "arpeggio", "upbow",  "downbow", "open",    "roll"};
inline constexpr std::array<std::string_view, 5> kHeads = {"style=normal", "style=x", "style=harmonic", "style=rhythm",
                                                           "style=triangle"};

// Decorations that are directions. A kind's first name is the one that is written.
struct Sign {
  std::string_view name;
  Direction::Kind kind;
  std::string_view text = {};
};
inline constexpr auto kSigns = std::to_array<Sign>({
    {"crescendo(", Direction::Kind::crescendo},
    {"<(", Direction::Kind::crescendo},
    {"diminuendo(", Direction::Kind::diminuendo},
    {">(", Direction::Kind::diminuendo},
    {"crescendo)", Direction::Kind::hairpin_end},
    {"diminuendo)", Direction::Kind::hairpin_end},
    {"<)", Direction::Kind::hairpin_end},
    {">)", Direction::Kind::hairpin_end},
    {"ped", Direction::Kind::pedal_down},
    {"ped-up", Direction::Kind::pedal_up},
    {"segno", Direction::Kind::segno},
    {"coda", Direction::Kind::coda},
    {"D.C.", Direction::Kind::words, "D.C."},
    {"D.S.", Direction::Kind::words, "D.S."},
    {"fine", Direction::Kind::words, "Fine"},
    {"dacapo", Direction::Kind::words, "Da Capo"},
    {"dacoda", Direction::Kind::words, "Da Coda"},
});

// A grace note without a number is an eighth alone, and a sixteenth in a group.
inline Fraction grace_unit(int notes) { return {1, notes == 1 ? 8 : 16}; }

}  // namespace abc
}  // namespace primavista
