#include "read_options.h"

#include "base/text.h"

namespace primavista {
namespace {

// The parsers throw this, and add_option() says what was expected.
struct Malformed : std::exception {};

int number_in(std::string_view text, int least = 1, int most = 1000000) {
  text = trim(text);
  const std::optional<int> number = take_int(text);
  if (!number || !text.empty() || *number < least || *number > most) throw Malformed();
  return *number;
}

// What follows the last `mark`, which is cut off with it.
std::optional<std::string_view> cut_after(std::string_view& text, char mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

PageRange range_in(std::string_view text) {
  const std::optional<std::string_view> last = cut_after(text, '-');
  const int first = number_in(text);
  return {first - 1, !last ? first - 1 : last->empty() ? INT32_MAX : number_in(*last, first) - 1};
}

Clef clef_named(std::string_view name) {
  const std::map<std::string_view, Clef> clefs = {
      {"treble", {'G', 2}}, {"treble-8", {'G', 2, -1}}, {"bass", {'F', 4}},     {"alto", {'C', 3}},
      {"tenor", {'C', 4}},  {"soprano", {'C', 1}},      {"baritone", {'F', 3}}, {"mezzo", {'C', 2}}};
  if (!clefs.contains(name)) throw Malformed();
  return clefs.at(name);
}

int key_named(std::string_view name) {
  const std::size_t rank = name.empty() ? std::string_view::npos : std::string_view("FCGDAEB").find(name[0]);
  if (rank == std::string_view::npos) return number_in(name, -7, 7);
  const int alter = name.substr(1).starts_with('#') - name.substr(1).starts_with('b');
  const std::string_view mode = name.substr(alter == 0 ? 1 : 2);
  const int key = static_cast<int>(rank) - 1 + 7 * alter - (mode.empty() ? 0 : 3);
  if ((!mode.empty() && mode != "m") || std::abs(key) > 7) throw Malformed();
  return key;
}

Meter meter_named(std::string_view name) {
  if (name == "C") return {4, 4, Meter::Sign::common};
  if (name == "C|") return {2, 2, Meter::Sign::cut};
  const int unit = number_in(cut_after(name, '/').value_or(""), 1, 64);
  if (64 % unit != 0) throw Malformed();
  return {number_in(name, 1, 32), unit};
}

// Takes the place out of "[STAFF:]VALUE[@BAR]".
Hint& add_hint(std::string_view& text, Hints& hints) {
  Hint& hint = hints.signatures.emplace_back();
  if (const auto bar = cut_after(text, '@')) hint.bar = number_in(*bar, 0);
  if (const auto value = cut_after(text, ':')) {
    hint.staff = number_in(text) - 1;
    text = *value;
  }
  return hint;
}

void add_option(CLI::App& command, const std::string& name, const std::string& form, const std::string& help,
                const std::function<void(std::string_view)>& parse) {
  const auto parse_each = [=](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      try {
        if (value.empty()) throw Malformed();
        parse(value);
      } catch (const Malformed&) {
        throw CLI::ValidationError(concat(name, " takes ", form, ", not \"", value, "\". ", help, "."));
      }
    }
  };
  command.add_option_function<std::vector<std::string>>(name, parse_each, help)
      ->allow_extra_args(false)
      ->option_text(form);
}

}  // namespace

void add_read_options(CLI::App& command, ReadOptions& options) {
  Hints& hints = options.hints;
  hints.by_number = true;
  add_option(command, "--pages", "RANGES", "Of each file, such as 3-7 or 1,4,9-", [&](std::string_view text) {
    for (const std::string_view range : split(text, ',')) options.pages.push_back(range_in(range));
  });
  add_option(command, "--region", "LEFT,TOP,RIGHT,BOTTOM", "Read only this box, in pixels", [&](std::string_view text) {
    std::vector<float> edges;
    for (const std::string_view edge : split(text, ',')) edges.push_back(static_cast<float>(number_in(edge, 0)));
    if (edges.size() != 4) throw Malformed();
    options.region = {0, edges[0], edges[1], edges[2], edges[3]};
  });
  add_option(command, "--clef", "[STAFF:]CLEF[@BAR]",
             "Correct a clef: treble, treble-8, bass, alto, tenor, soprano, mezzo or baritone",
             [&](std::string_view text) {
               Hint& hint = add_hint(text, hints);
               hint.clef = clef_named(text);
             });
  add_option(command, "--key", "[STAFF:]KEY[@BAR]", "Correct a key, such as D, Bb or F#m, or -3 for three flats",
             [&](std::string_view text) {
               Hint& hint = add_hint(text, hints);
               hint.key = key_named(text);
             });
  add_option(command, "--meter", "METER[@BAR]", "Correct a meter, such as 6/8, C or C|", [&](std::string_view text) {
    Hint& hint = add_hint(text, hints);
    hint.meter = meter_named(text);
  });
  add_option(command, "--parts", "NAME[:STAVES],...", "The parts from the top, such as Soprano,Alto,Piano:2",
             [&](std::string_view text) {
               for (std::string_view name : split(text, ',')) {
                 const int staves = number_in(cut_after(name, ':').value_or("1"), 1, 3);
                 hints.parts.push_back({std::string(trim(name)), staves});
               }
             });
  add_option(command, "--staves", "SYSTEM:STAFF,...", "Which staves of the score a system shows, such as 3:1,4,5",
             [&](std::string_view text) {
               const std::string_view list = cut_after(text, ':').value_or("");
               std::vector<int>& staves = hints.staves[number_in(text) - 1] = {};
               for (const std::string_view staff : split(list, ',')) staves.push_back(number_in(staff) - 1);
               if (staves.empty()) throw Malformed();
             });
}

}  // namespace primavista
