#include "formats/abc_fields.h"

#include <algorithm>
#include <cctype>

#include "formats/limits.h"
#include "formats/text.h"
#include "score/accidentals.h"

namespace primavista::abc {
namespace {

constexpr std::string_view kFifths = "FCGDAEB";

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)); }

// Up to the next blank outside quotes.
std::string_view take_word(std::string_view& text) {
  text = trim(text);
  std::size_t end = 0;
  for (bool quoted = false; end < text.size() && (quoted || (text[end] != ' ' && text[end] != '\t')); ++end) {
    quoted = quoted != (text[end] == '"');
  }
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::optional<Clef> parse_clef(std::string_view text, bool by_letter) {
  static constexpr auto kNames = std::to_array<std::pair<std::string_view, Clef>>({{"treble", {'G', 2}},
                                                                                   {"bass", {'F', 4}},
                                                                                   {"baritone", {'F', 3}},
                                                                                   {"tenor", {'C', 4}},
                                                                                   {"alto", {'C', 3}},
                                                                                   {"mezzosoprano", {'C', 2}},
                                                                                   {"soprano", {'C', 1}},
                                                                                   {"perc", {'X', 3}},
                                                                                   {"G", {'G', 2}},
                                                                                   {"F", {'F', 4}},
                                                                                   {"C", {'C', 3}},
                                                                                   {"P", {'X', 3}}});
  for (auto [name, clef] : kNames) {
    if ((name.size() == 1 && !by_letter) || !take(text, name)) continue;
    if (!text.empty() && text[0] >= '1' && text[0] <= '5') clef.line = text[0] - '0';
    clef.octave = text.ends_with("+8") - text.ends_with("-8") + 2 * (text.ends_with("+15") - text.ends_with("-15"));
    return clef;
  }
  return std::nullopt;
}

int bounded(std::string_view text, int most) {
  take(text, "+");
  const int value = leading_int(text).value_or(0);
  if (value < -most || value > most) throw Error(concat("A shift of ", value, " is impossible."));
  return value;
}

void read_properties(std::string_view text, Settings& settings) {
  std::optional<int> middle;
  for (std::string_view word; !(word = take_word(text)).empty();) {
    const std::string name = lower_case(word.substr(0, word.find('=')));
    std::string_view value = word.substr(std::min(word.size(), name.size() + 1));
    if (word.ends_with('=')) value = take_word(text);
    if (take(value, "\"") && value.ends_with('"')) value.remove_suffix(1);
    const bool named = name == "clef" || name == "cl";
    if (const std::optional<Clef> clef = parse_clef(named ? value : name, named)) {
      settings.clef = clef;
    } else if (name == "octave") {
      settings.octave = bounded(value, 4);
    } else if (name == "transpose" || name == "t") {
      settings.transposition = bounded(value, 60);
    } else if (name == "middle" || name == "m") {
      middle = take_degree(value);
    } else if (name == "name" || name == "nm") {
      settings.name = unescaped(value);
    } else if (name == "merge") {
      settings.merge = true;
    } else {
      settings.unknown.push_back(plain_text(named ? word : name));
    }
  }
  if (const int shift = settings.clef.value_or(Clef()).middle_line_degree() - middle.value_or(0);
      middle && shift % 7 == 0) {
    settings.octave = shift / 7 - settings.clef.value_or(Clef()).octave;
    if (settings.transposition) *settings.transposition -= 12 * *settings.octave;
  }
}

Key key_of(int fifths) {
  Key key{std::clamp(fifths, -7, 7)};
  for (int step = 0; step < 7; ++step) {
    key.alters[step] = key_alter(key.fifths, step) + key_alter(fifths - key.fifths, step);
  }
  return key;
}

std::optional<Key> take_key(std::string_view& text) {
  static constexpr auto kModes = std::to_array<std::pair<std::string_view, int>>({{"maj", 0},
                                                                                  {"ion", 0},
                                                                                  {"min", -3},
                                                                                  {"m", -3},
                                                                                  {"aeo", -3},
                                                                                  {"mix", -1},
                                                                                  {"dor", -2},
                                                                                  {"phr", -4},
                                                                                  {"lyd", 1},
                                                                                  {"loc", -5}});
  if (take(text, "none")) return Key();
  if (take(text, "HP") || take(text, "Hp")) return key_of(2);
  if (text.empty()) return std::nullopt;
  const std::size_t letter = kFifths.find(static_cast<char>(text[0] & ~0x20));
  if (letter == std::string_view::npos || text.starts_with("cl") || parse_clef(text, false) || text.starts_with("exp"))
    return std::nullopt;
  text.remove_prefix(1);
  const int fifths = static_cast<int>(letter) - 1 +
                     (take(text, "#") || take(text, "♯")   ? 7
                      : take(text, "b") || take(text, "♭") ? -7
                                                           : 0);
  text = trim(text);
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
  const auto mode = std::ranges::find(kModes, lower_case(word.substr(0, 3)), [](auto m) { return m.first; });
  if (mode == kModes.end() || (word == "m" && text.starts_with("m=") && text.size() > 2)) return key_of(fifths);
  text.remove_prefix(word.size());
  return key_of(fifths + mode->second);
}

std::optional<Fraction> take_fraction(std::string_view& text) {
  text = trim(text);
  const std::optional<int> numerator = take_int(text);
  const int denominator = take(text, "/") ? take_int(text).value_or(0) : 1;
  return numerator > 0 && denominator > 0 ? std::optional(Fraction(numerator.value_or(1), denominator)) : std::nullopt;
}

struct Accent {
  char sign;
  std::string_view entity;
  std::string_view letters;
  std::u32string_view accented;
};
constexpr auto kAccents = std::to_array<Accent>({
    {'`', "grave", "AEIOUaeiou", U"ÀÈÌÒÙàèìòù"},
    {'\'', "acute", "AEIOUYaeiouyCcNnSsZz", U"ÁÉÍÓÚÝáéíóúýĆćŃńŚśŹź"},
    {'^', "circ", "AEIOUWYaeiouwy", U"ÂÊÎÔÛŴŶâêîôûŵŷ"},
    {'~', "tilde", "ANOano", U"ÃÑÕãñõ"},
    {'"', "uml", "AEIOUYaeiouy", U"ÄËÏÖÜŸäëïöüÿ"},
    {'c', "cedil", "CcSs", U"ÇçŞş"},
    {',', "cedil", "CcSs", U"ÇçŞş"},
    {'A', "ring", "AE", U"ÅÆ"},
    {'a', "ring", "ae", U"åæ"},
    {'/', "slash", "OoLl", U"ØøŁł"},
    {'u', "breve", "AaEe", U"ĂăĔĕ"},
    {'v', "caron", "CcSsZzRrEe", U"ČčŠšŽžŘřĚě"},
    {'H', "dblac", "OoUu", U"ŐőŰű"},
    {'s', "zlig", "s", U"ß"},
    {'O', "Elig", "E", U"Œ"},
    {'o', "elig", "e", U"œ"},
});

std::optional<char32_t> take_code(std::string_view& text, std::string_view lead, std::size_t digits, int base) {
  std::uint32_t code = 0;
  if (!text.starts_with(lead) || text.size() < lead.size() + digits) return std::nullopt;
  const char* const first = text.data() + lead.size();
  if (std::from_chars(first, first + digits, code, base).ptr != first + digits || code == 0) return std::nullopt;
  text.remove_prefix(lead.size() + digits);
  return code;
}

std::optional<char32_t> take_escape(std::string_view& text) {
  static constexpr auto kNamed = std::to_array<std::pair<std::string_view, char32_t>>({{"\\\\", '\\'},
                                                                                       {"\\%", '%'},
                                                                                       {"\\&", '&'},
                                                                                       {"\\-", '-'},
                                                                                       {"\\n", ' '},
                                                                                       {"&amp;", '&'},
                                                                                       {"&lt;", '<'},
                                                                                       {"&gt;", '>'},
                                                                                       {"&quot;", '"'},
                                                                                       {"&copy;", U'©'}});
  for (const auto& [name, code] : kNamed) {
    if (take(text, name)) return code;
  }
  if (const auto code = take_code(text, "\\u", 4, 16)) return code;
  if (const auto code = take_code(text, "\\", 3, 8)) return code;
  for (const Accent& accent : kAccents) {
    for (std::size_t i = 0; i < accent.letters.size(); ++i) {
      const char letter = accent.letters[i];
      if (take(text, std::string{'\\', accent.sign, letter}) ||
          take(text, std::string{'&', letter}.append(accent.entity) + ';'))
        return accent.accented[i];
    }
  }
  return take(text, "\\\"") ? std::optional<char32_t>('"') : std::nullopt;
}

}  // namespace

Settings parse_key(std::string_view text, const Key& current) {
  const std::string_view whole = text;
  Settings settings;
  settings.key = take_key(text);
  text = trim(text);
  Key key = take(text, "exp") ? Key() : settings.key.value_or(current);
  for (std::optional<int> alter; (alter = take_accidental(text = trim(text)));) {
    if (const std::optional<int> degree = take_degree(text)) key.alters[Pitch{*degree}.step()] = *alter;
    settings.key = key;
  }
  if (settings.key) settings.key = key;
  for (int fifths = -7; fifths <= 7 && settings.key; ++fifths) {
    if (key_of(fifths).alters == key.alters) settings.key = key_of(fifths);
  }
  read_properties(text, settings);
  if (!settings.key && !settings.clef && !settings.unknown.empty() && !contains(whole, "=")) {
    throw Error(concat("\"", plain_text(whole), "\" is not a key."));
  }
  return settings;
}

Settings parse_voice(std::string_view properties) {
  Settings settings;
  read_properties(properties, settings);
  return settings;
}

std::optional<Meter> parse_meter(std::string_view text) {
  const std::string name = lower_case(text);
  if (name.empty() || name == "none" || name == "free") return std::nullopt;
  if (name == "c") return Meter{4, 4, Meter::Sign::common};
  if (name == "c|") return Meter{2, 2, Meter::Sign::cut};
  if (contains(text, "=")) text.remove_prefix(text.find('=') + 1);
  const std::size_t slash = text.find('/');
  int beats = 0;
  for (std::string_view term : split(text.substr(0, slash), '+')) {
    take(term = trim(term), "(");
    beats += std::clamp(leading_int(term).value_or(0), 0, 1 << 12);
    if (beats > 1 << 12) break;
  }
  if (beats == 0) throw Error(concat("\"", plain_text(text), "\" is not a meter."));
  if (slash == std::string_view::npos) return checked_meter(beats, beats == 2 ? 2 : 4, Meter::Sign::numbers);
  return checked_meter(beats, leading_int(trim(text.substr(slash + 1))).value_or(0), Meter::Sign::numbers);
}

Fraction parse_unit(std::string_view text) {
  std::string_view rest = text;
  const std::optional<Fraction> unit = take_fraction(rest);
  if (!unit) throw Error(concat("\"", plain_text(text), "\" is not a note length."));
  return *unit;
}

std::optional<Tempo> parse_tempo(std::string_view text, Fraction unit) {
  Tempo tempo{unit};
  if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
    std::string_view beats = trim(text.substr(0, equals));
    tempo.beat = take(beats, "C") || take(beats, "L") ? unit * take_multiplier(beats) : Fraction();
    while (const std::optional<Fraction> beat = take_fraction(beats)) tempo.beat += *beat;
    text.remove_prefix(equals + 1);
  }
  tempo.per_minute = leading_int(trim(text)).value_or(0);
  return is_possible(tempo) && !contains(text, "/") ? std::optional(tempo) : std::nullopt;
}

std::optional<int> take_accidental(std::string_view& text) {
  if (take(text, "^")) return take(text, "^") ? 2 : 1;
  if (take(text, "_")) return take(text, "_") ? -2 : -1;
  return take(text, "=") ? std::optional(0) : std::nullopt;
}

std::optional<int> take_degree(std::string_view& text) {
  const std::size_t letter = text.empty() ? std::string_view::npos : std::string_view("CDEFGABcdefgab").find(text[0]);
  if (letter == std::string_view::npos) return std::nullopt;
  int degree = Pitch().degree + static_cast<int>(letter);
  for (text.remove_prefix(1); text.starts_with(',') || text.starts_with('\''); text.remove_prefix(1)) {
    degree = std::clamp(degree + (text[0] == ',' ? -7 : 7), -700, 700);
  }
  return degree;
}

Fraction take_multiplier(std::string_view& text) {
  const auto take_number = [&](int fallback) {
    if (text.empty() || text[0] < '0' || text[0] > '9') return fallback;
    const int number = take_int(text).value_or(0);
    if (number < 1 || number > 1 << 20) throw Error("A note has an impossible length.");
    return number;
  };
  Fraction multiplier = take_number(1);
  while (take(text, "/")) multiplier = multiplier / take_number(2);
  return multiplier;
}

std::string key_text(int fifths) {
  const int place = fifths + 8;
  return kFifths[place % 7] + std::string(std::array{"b", "", "#"}[place / 7]);
}

std::string clef_text(const Clef& clef) {
  if (clef.sign == 'X') return "perc";
  const bool tenor = clef.sign == 'C' && clef.line == 4;
  std::string text = clef.sign == 'G' ? "treble" : clef.sign == 'F' ? "bass" : tenor ? "tenor" : "alto";
  if (parse_clef(text, false).value_or(clef).line != clef.line) text += std::to_string(clef.line);
  return text + std::array{"-15", "-8", "", "+8", "+15"}[std::clamp(clef.octave, -2, 2) + 2];
}

std::string meter_text(const Meter& meter) {
  if (meter == Meter{4, 4, Meter::Sign::common}) return "C";
  return meter == Meter{2, 2, Meter::Sign::cut} ? "C|" : concat(meter.beats, '/', meter.unit);
}

std::string unescaped(std::string_view text) {
  const std::string whole = plain_text(text);
  std::string plain;
  for (text = whole; !text.empty();) {
    if (const auto code = text[0] == '\\' || text[0] == '&' ? take_escape(text) : std::nullopt) {
      plain += utf8_of(*code);
    } else {
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  return std::string(trim(plain_text(plain)));
}

std::string escaped(std::string_view text, std::string_view reserved) {
  const std::string whole = plain_text(text);
  std::string out;
  for (text = trim(whole); !text.empty(); text.remove_prefix(1)) {
    const char c = text[0];
    std::string_view rest = text;
    if (c == '%' || (c == '\\' && text.size() > 1) || (c == '&' && take_escape(rest)) ||
        (c == '-' && contains(reserved, "-"))) {
      out += {'\\', c};
    } else if (c == '\\' || reserved.find(c) != std::string_view::npos) {
      out += concat("\\u00", std::hex, static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace primavista::abc
