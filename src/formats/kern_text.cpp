#include "formats/kern_text.h"

#include "formats/chord_symbols.h"
#include "formats/limits.h"
#include "formats/musicxml.h"
#include "formats/text.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

std::optional<ChordSymbol::Letter> parse_letter(std::string_view text) {
  if (text.empty() || text[0] < 'A' || text[0] > 'G') return std::nullopt;
  return ChordSymbol::Letter{text[0], contains(text, "#") - contains(text, "-")};
}

std::string letter_token(ChordSymbol::Letter letter) {
  return letter.step + std::string(std::abs(letter.alter), letter.alter > 0 ? '#' : '-');
}

}  // namespace

Syllable parse_kern_syllable(std::string_view token, int verse) {
  const auto take_last = [&](char sign) {
    if (token.size() < 2 || token.back() != sign) return false;
    token.remove_suffix(1);
    return true;
  };
  Syllable syllable{{}, verse, token.size() > 1 && take(token, "-")};
  syllable.extended = take_last('_');
  syllable.hyphen_after = take_last('-');
  take(token, "\\");
  syllable.text = trim(plain_text(token));
  return syllable;
}

std::string kern_syllable(const Syllable& syllable) {
  const std::string text(trim(plain_text(syllable.text)));
  if (text.empty()) return "";
  const bool reserved = text == "." || text.find_first_of("*!=\\") == 0;
  return concat(syllable.hyphen_before ? "-" : "", reserved ? "\\" : "", text, syllable.hyphen_after ? "-" : "",
                syllable.extended ? "_" : "");
}

std::optional<std::string> parse_mxhm(std::string_view token) {
  const std::size_t slash = std::min(token.find('/'), token.size()), space = std::min(token.find(' '), slash);
  const std::optional<ChordSymbol::Letter> root = parse_letter(token.substr(0, space));
  if (!root) return std::nullopt;
  const std::string suffix(chord_suffix(trim(token.substr(space, slash - space))).value_or(""));
  return ChordSymbol{*root, suffix, parse_letter(token.substr(std::min(slash + 1, token.size())))}.text();
}

std::string mxhm_token(std::string_view chord_symbol) {
  const std::optional<ChordSymbol> chord = parse_chord_symbol(chord_symbol);
  return chord ? concat(letter_token(chord->root), ' ', chord->kind(),
                        chord->bass ? '/' + letter_token(*chord->bass) : "")
               : "";
}

std::optional<std::string> layout_parameter(std::string_view comment, std::string_view name) {
  for (std::string_view parameter : split(comment, ':')) {
    if (!take(parameter, name) || !(parameter.empty() || take(parameter, "="))) continue;
    return std::string(
        trim(replaced(replaced(replaced(plain_text(parameter), "\\n", " "), "&colon;", ":"), "&amp;", "&")));
  }
  return std::nullopt;
}

std::string layout_value(std::string_view text) {
  return replaced(
      replaced(replaced(trim(replaced(plain_text(text), "\\n", " ")), "&amp;", "&amp;amp;"), "&colon;", "&amp;colon;"),
      ":", "&colon;");
}

std::optional<Tempo> parse_kern_tempo(std::string_view text) {
  if (!take(text, "[")) return std::nullopt;
  const std::string_view name = text.substr(0, text.find_first_of("-]"));
  const std::optional<int> type = index_in(musicxml::kTypes, name);
  text.remove_prefix(name.size());
  const bool dotted = take(text, "-dot");
  if (!type || !(take(text, "]=") || take(text, "] ="))) return std::nullopt;
  const Tempo tempo{NoteValue{*type + kLongestValue, dotted}.length(), take_int(text = trim(text)).value_or(0)};
  return text.empty() && is_possible(tempo) ? std::optional(tempo) : std::nullopt;
}

std::string kern_tempo(const Tempo& tempo) {
  const NoteValue beat = value_for(tempo.beat);
  if (!tempo.shown || beat.dots > 1 || beat.tuplet != Tuplet{}) return "";
  return concat('[', musicxml::kTypes[beat.halvings - kLongestValue], beat.dots > 0 ? "-dot" : "",
                "]=", tempo.per_minute);
}

void read_reference_record(std::string_view line, Score& score) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || line.size() < 4 || line[3] == '!')
    return void(score.left_out.insert("comments"));
  const std::string whole = plain_text(line.substr(3, colon - 3)), text(trim(plain_text(line.substr(colon + 1))));
  std::string_view key = trim(whole);
  if (key.starts_with("RDF") || text.empty() || key.size() < 2) return;
  if ((key == "OTL" || key.starts_with("OTL@@")) && score.title.empty()) {
    score.title = text;
  } else if (key == "COM" && score.composer.empty()) {
    score.composer = text;
  } else if (key == "VTS" || key == "filter" || key == "LO") {
    score.left_out.insert(concat("!!!", key));  // They would be wrong for another spelling.
  } else {
    if (key.size() == 5) take(key, "ABC-");
    score.remarks.push_back({std::string(key), text});
  }
}

std::string reference_record(const Remark& remark) {
  const std::string text(trim(plain_text(remark.text)));
  std::string key = plain_text(remark.key);
  std::erase_if(key, [](char c) { return c == ':' || c == '!'; });
  return text.empty() || key.empty() ? "" : concat("!!!", key.size() == 1 ? "ABC-" : "", key, ": ", text, '\n');
}

}  // namespace primavista
