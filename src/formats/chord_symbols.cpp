#include "formats/chord_symbols.h"

#include <algorithm>
#include <array>

#include "formats/text.h"

namespace primavista {
namespace {

struct Kind {
  std::string_view suffix;
  std::string_view name;
};

// The first suffix of each kind is the usual one.
constexpr auto kKinds = std::to_array<Kind>({
    {"", "major"},
    {"maj", "major"},
    {"M", "major"},
    {"m", "minor"},
    {"min", "minor"},
    {"-", "minor"},
    {"aug", "augmented"},
    {"+", "augmented"},
    {"dim", "diminished"},
    {"o", "diminished"},
    {"°", "diminished"},
    {"7", "dominant"},
    {"maj7", "major-seventh"},
    {"M7", "major-seventh"},
    {"m7", "minor-seventh"},
    {"min7", "minor-seventh"},
    {"-7", "minor-seventh"},
    {"dim7", "diminished-seventh"},
    {"o7", "diminished-seventh"},
    {"°7", "diminished-seventh"},
    {"aug7", "augmented-seventh"},
    {"+7", "augmented-seventh"},
    {"m7b5", "half-diminished"},
    {"ø", "half-diminished"},
    {"ø7", "half-diminished"},
    {"mmaj7", "major-minor"},
    {"mM7", "major-minor"},
    {"6", "major-sixth"},
    {"m6", "minor-sixth"},
    {"9", "dominant-ninth"},
    {"maj9", "major-ninth"},
    {"m9", "minor-ninth"},
    {"11", "dominant-11th"},
    {"maj11", "major-11th"},
    {"m11", "minor-11th"},
    {"13", "dominant-13th"},
    {"maj13", "major-13th"},
    {"m13", "minor-13th"},
    {"sus2", "suspended-second"},
    {"sus4", "suspended-fourth"},
    {"sus", "suspended-fourth"},
    {"5", "power"},
});

int take_alter(std::string_view& text) {
  if (take(text, "#") || take(text, "♯")) return 1;
  return take(text, "b") || take(text, "♭") ? -1 : 0;
}

std::string letter_text(ChordSymbol::Letter letter) {
  return letter.step + std::string(std::abs(letter.alter), letter.alter > 0 ? '#' : 'b');
}

struct Meaning {
  std::string_view kind = "other";
  std::vector<ChordSymbol::Degree> degrees = {};
};

Meaning meaning_of(std::string_view suffix) {
  const Kind kind =
      std::ranges::max(kKinds, {}, [&](Kind k) { return suffix.starts_with(k.suffix) ? k.suffix.size() : 0; });
  Meaning meaning{kind.name};
  suffix.remove_prefix(kind.suffix.size());
  if (kind.suffix == "7" && (suffix == "sus4" || suffix == "sus")) return {"suspended-fourth", {{7, -1}}};
  while (!suffix.empty()) {
    if (take(suffix, "(") || take(suffix, ")") || take(suffix, ",") || take(suffix, "add")) continue;
    const int alter = take_alter(suffix), value = take_int(suffix).value_or(0);
    if (value < 1 || value > 13) return {};
    meaning.degrees.push_back({value, alter});
  }
  return meaning;
}

}  // namespace

std::string ChordSymbol::text() const { return letter_text(root) + suffix + (bass ? '/' + letter_text(*bass) : ""); }
std::string_view ChordSymbol::kind() const { return meaning_of(suffix).kind; }
std::vector<ChordSymbol::Degree> ChordSymbol::degrees() const { return meaning_of(suffix).degrees; }

std::optional<ChordSymbol> parse_chord_symbol(std::string_view text) {
  static const std::vector<std::string_view> kPieces =
      split("maj min dim aug sus add alt no m M o b # + - / ( ) , ° ø Δ ♭ ♯ 0 1 2 3 4 5 6 7 8 9", ' ');
  if (text.empty() || text[0] < 'A' || text[0] > 'G') return std::nullopt;
  ChordSymbol chord{{text[0]}};
  text.remove_prefix(1);
  chord.root.alter = take_alter(text);
  if (const std::size_t slash = text.rfind('/'); slash != std::string_view::npos && slash + 1 < text.size()) {
    std::string_view rest = text.substr(slash + 2);
    const char step = static_cast<char>(text[slash + 1] & ~0x20);
    const int alter = take(rest, "+") ? 1 : take(rest, "-") ? -1 : take_alter(rest);
    if (step >= 'A' && step <= 'G' && rest.empty()) {
      chord.bass = {step, alter};
      text = text.substr(0, slash);
    }
  }
  chord.suffix = text;
  // Some tunebooks write "Cd" for diminished and "Ca7" for augmented.
  if (text.find_first_not_of("0123456789", 1) == std::string_view::npos && (take(text, "d") || take(text, "a")))
    return chord;
  while (!text.empty()) {
    if (std::ranges::none_of(kPieces, [&](std::string_view piece) { return take(text, piece); })) return std::nullopt;
  }
  return chord;
}

std::optional<std::string_view> chord_suffix(std::string_view kind) {
  const auto found = std::ranges::find(kKinds, kind, &Kind::name);
  return found == kKinds.end() ? std::nullopt : std::optional(found->suffix);
}

}  // namespace primavista
