// The values of ABC's fields, read and written.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista::abc {

struct Key {
  int fifths = 0;
  std::array<int, 7> alters = {};  // By step, from C. They differ from the signature's under "K:D ^g".
  bool operator==(const Key&) const = default;
};

// What a K: or V: field sets.
struct Settings {
  std::optional<Key> key;
  std::optional<Clef> clef;
  std::optional<int> octave;
  std::optional<int> transposition;
  std::optional<std::string> name;
  bool merge = false;
  std::vector<std::string> unknown;
};
Settings parse_key(std::string_view text, const Key& current);
Settings parse_voice(std::string_view properties);

// Nothing, for free meter.
std::optional<Meter> parse_meter(std::string_view text);
Fraction parse_unit(std::string_view text);
std::optional<Tempo> parse_tempo(std::string_view text, Fraction unit);

// Each removes what it reads from the start of `text`.
std::optional<int> take_accidental(std::string_view& text);
std::optional<int> take_degree(std::string_view& text);
Fraction take_multiplier(std::string_view& text);

std::string key_text(int fifths);
std::string clef_text(const Clef& clef);
std::string meter_text(const Meter& meter);

// Between ABC's text strings and plain text. `reserved` holds what may not stand bare where the string goes.
std::string unescaped(std::string_view text);
std::string escaped(std::string_view text, std::string_view reserved = {});

}  // namespace primavista::abc
