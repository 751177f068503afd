#include "formats/kern_signatures.h"

#include "formats/limits.h"
#include "formats/text.h"

namespace primavista {
namespace {

// A unit of 0 is a breve, and of 00 a long.
Meter parse_meter(std::string_view figures, Meter::Sign sign) {
  const std::string_view unit = figures.substr(figures.find('/') + 1);
  const int beats = std::clamp(leading_int(figures).value_or(0), 0, 1 << 12);
  if (leading_int(unit) == 0) return checked_meter(beats * (unit.starts_with("00") ? 4 : 2), 1, sign);
  return checked_meter(beats, leading_int(unit).value_or(0), sign);
}

}  // namespace

Clef parse_kern_clef(std::string_view field) {
  const std::size_t digit = field.find_first_of("12345"), letter = field.find_first_of("GFC");
  const char sign = letter == std::string_view::npos ? 'X' : field[letter];
  const int line = digit != std::string_view::npos ? field[digit] - '0' : sign == 'G' ? 2 : sign == 'F' ? 4 : 3;
  return {sign, line, contains(field, "^^") + contains(field, "^") - contains(field, "v") - contains(field, "vv")};
}

bool read_kern_signature(std::string_view field, Bar& bar, int staff) {
  using enum Meter::Sign;
  const std::string lower = lower_case(field);
  if (take(field, "*k[")) {
    bar.staves[staff].key = static_cast<int>(
        std::clamp<std::ptrdiff_t>(std::ranges::count(field, '#') - std::ranges::count(field, '-'), -7, 7));
  } else if (field.starts_with("*MM") && leading_int(field.substr(3))) {
    const Tempo tempo{{1, 4}, leading_int(field.substr(3)).value_or(0), false};
    if (!bar.tempo && is_possible(tempo)) bar.tempo = tempo;
  } else if (field.starts_with("*M") && contains(field, "/") && leading_int(field.substr(2))) {
    bar.meter = parse_meter(field.substr(2), bar.meter.value_or(Meter()).sign);
  } else if (lower == "*met(c)" || lower == "*met(c|)" || lower == "*met()") {
    const Meter::Sign sign = lower == "*met()" ? hidden : lower == "*met(c)" ? common : cut;
    if (!bar.meter) bar.meter = sign == cut ? Meter{2, 2} : Meter{4, 4};
    bar.meter->sign = sign;
  } else {
    return false;
  }
  return true;
}

std::string kern_clef(const Clef& clef) {
  if (clef.sign == 'X') return "*clefX";
  return concat("*clef", clef.sign, std::string(std::abs(clef.octave), clef.octave < 0 ? 'v' : '^'), clef.line);
}

std::string kern_key(int key) {
  return concat("*k[", std::string_view(key > 0 ? "f#c#g#d#a#e#b#" : "b-e-a-d-g-c-f-").substr(0, 2UL * std::abs(key)),
                "]");
}

}  // namespace primavista
