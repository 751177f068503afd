// Code points of the Standard Music Font Layout.
#pragma once

namespace primavista::smufl {

inline constexpr char32_t kSegno = 0xE047, kCoda = 0xE048;
inline constexpr char32_t kGClef = 0xE050, kCClef = 0xE05C, kSquareCClef = 0xE060, kFClef = 0xE062;
inline constexpr char32_t kSmallGClef = 0xE07A, kSmallCClef = 0xE07B, kSmallFClef = 0xE07C;
inline constexpr char32_t kMeterZero = 0xE080, kCommonTime = 0xE08A, kCutTime = 0xE08B;
inline constexpr char32_t kBreveHead = 0xE0A0, kWholeHead = 0xE0A2, kHalfHead = 0xE0A3, kBlackHead = 0xE0A4;
inline constexpr char32_t kFirstFlag = 0xE240;  // Up, then down, for each number of flags.
inline constexpr char32_t kFlat = 0xE260, kNatural = 0xE261, kSharp = 0xE262, kDoubleSharp = 0xE263,
                          kDoubleFlat = 0xE264;
inline constexpr char32_t kWholeRest = 0xE4E3, kHalfRest = 0xE4E4, kQuarterRest = 0xE4E5, kEighthRest = 0xE4E6;
inline constexpr char32_t kBarRepeat = 0xE500, kPiano = 0xE520, kTrill = 0xE566, kTurn = 0xE567, kTrillWiggle = 0xEAA4;
inline constexpr char32_t kFermata = 0xE4C0, kStaccato = 0xE4A2, kAccent = 0xE4A0, kTenuto = 0xE4A4,
                          kShortTrill = 0xE56C, kMordent = 0xE56D;
inline constexpr char32_t kZRest = 0xE4F6, kPedalDown = 0xE650, kPedalUp = 0xE655, kTupletZero = 0xE880;

constexpr bool is_head(char32_t code) { return code >= kBreveHead && code <= kBlackHead; }
constexpr bool is_flag(char32_t code) { return code >= kFirstFlag && code < kFirstFlag + 16; }
constexpr bool is_accidental(char32_t code) { return code >= kFlat && code <= kDoubleFlat; }
constexpr bool is_flagged_rest(char32_t code) { return code >= kEighthRest && code < kEighthRest + 5; }
constexpr bool is_clef(char32_t code) { return code >= kGClef && code <= kSmallFClef; }
constexpr bool is_rest(char32_t code) { return code >= kWholeRest - 3 && code < kEighthRest + 5; }
constexpr bool is_arpeggio(char32_t code) { return code >= 0xEAA9 && code <= 0xEAAE; }
constexpr bool is_digit(char32_t code, char32_t zero) { return code >= zero && code <= zero + 9; }

constexpr char32_t at_full_size(char32_t code) {
  return code == kSmallGClef ? kGClef : code == kSmallCClef ? kCClef : code == kSmallFClef ? kFClef : code;
}

}  // namespace primavista::smufl
