#include "formats/kern_token.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "base/numbers.h"
#include "formats/kern.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/rhythm.h"

namespace primavista {
namespace {

constexpr std::string_view kLetters = "cdefgabCDEFGAB";

int occurrences(std::string_view text, char sign) { return static_cast<int>(std::ranges::count(text, sign)); }

std::optional<NoteValue> parse_value(std::string_view text) {
  const std::size_t start = text.find_first_of("0123456789");
  if (start == std::string_view::npos) return std::nullopt;
  std::string_view rest = text.substr(start);
  const int zeros = static_cast<int>(std::min(rest.find_first_not_of('0'), rest.size()));
  const int divisions = take_int(rest).value_or(-1);
  const int wholes = rest.starts_with('%') ? leading_int(rest.substr(1)).value_or(0) : 1;
  const int dots = occurrences(text, '.');
  if (divisions < 0 || wholes <= 0 || zeros > -kLongestValue || dots > kMostDots) {
    throw Error(concat("\"", text, "\" has an impossible duration."));
  }
  if (divisions > 0 && Fraction(wholes, divisions) > kLongestNote)
    throw Error(concat("\"", text, "\" is impossibly long."));
  NoteValue value = divisions == 0 ? NoteValue{-zeros} : undotted_value_for({wholes, divisions});
  value.dots = dots;
  return value;
}

Note parse_note(std::string_view text, std::size_t start, KernStaffSigns signs) {
  const int letter = static_cast<int>(kLetters.find(text[start]));
  // A slip such as "ffd" is "fff", as Humdrum's own tools read it.
  const std::string_view same_case = kLetters.substr(letter < 7 ? 0 : 7, 7);
  const int repeats =
      static_cast<int>(std::ranges::count_if(text, [&](char c) { return contains(same_case, {&c, 1}); }));
  Note note;
  // Of accidentals that clash, the last holds.
  const char accidental = text[std::min(text.find_last_of("#-n"), text.size() - 1)];
  const int alter = accidental == '#' ? occurrences(text, '#') : accidental == '-' ? -occurrences(text, '-') : 0;
  note.pitch = {7 * (letter < 7 ? 3 + std::min(repeats, 9) : 4 - std::min(repeats, 9)) + letter % 7, alter};
  if (note.pitch.octave() < 0 || note.pitch.octave() > 9 || std::abs(note.pitch.alter) > 3) {
    throw Error(concat("\"", text, "\" has an impossible pitch."));
  }
  const bool forced = contains(text, "#X") || contains(text, "-X") || (contains(text, "n") && !contains(text, "ny"));
  if (forced) note.accidental = accidental_for(note.pitch.alter);
  note.tie_start = text.find_first_of("[_") != std::string_view::npos;
  note.tie_stop = text.find_first_of("]_") != std::string_view::npos;
  if (contains(text, "[") && contains(text, "]")) note.tie_start = note.tie_stop = false;
  const std::size_t after = text.find_first_not_of(std::string("#-nX") + text[start], start);
  if (after != std::string_view::npos) note.staff_shift = (text[after] == signs.below) - (text[after] == signs.above);
  return note;
}

std::string pitch_text(const Note& note) {
  const int octave = note.pitch.octave(), alter = note.pitch.alter;
  std::string text = octave >= 4 ? std::string(octave - 3, kLetters[note.pitch.step()])
                                 : std::string(4 - octave, kLetters[7 + note.pitch.step()]);
  text.append(std::abs(alter), alter > 0 ? '#' : '-');
  if (note.accidental != Accidental::none) text += alter == 0 ? 'n' : 'X';
  if (note.staff_shift != 0) text += note.staff_shift < 0 ? '>' : '<';
  return text;
}

std::string undotted_duration(Fraction length) {
  if (length == 2 || length == 4 || length == 8) return length == 2 ? "0" : length == 4 ? "00" : "000";
  return std::to_string(length.denominator()) +
         (length.numerator() == 1 ? "" : '%' + std::to_string(length.numerator()));
}

std::string duration_text(const NoteValue& value) {
  return undotted_duration(NoteValue{value.halvings, 0, value.tuplet}.length()) + std::string(value.dots, '.');
}

std::string beam_text(const Beams& beams) {
  std::string text(std::abs(beams.after - beams.before), beams.after > beams.before ? 'L' : 'J');
  return text.append(beams.hooks, beams.hooks_forward ? 'K' : 'k');
}

}  // namespace

std::optional<KernNote> parse_kern_note(std::string_view text, KernStaffSigns signs) {
  KernNote result;
  Event& event = result.event;
  const std::size_t tremolo = text.find('@');
  const std::optional<NoteValue> value = parse_value(text.substr(0, tremolo));
  const std::size_t letter = text.find_first_of(kLetters);
  const bool rest = contains(text, "r");
  if (!rest && letter == std::string_view::npos && !value) return std::nullopt;
  if (!rest && letter != std::string_view::npos) event.notes.push_back(parse_note(text, letter, signs));
  if (contains(text, "q") || contains(text, "Q")) {
    event.grace = occurrences(text, 'q') == 1 ? Grace::slashed : Grace::plain;
  }
  result.has_value = value.has_value();
  event.value = value.value_or(NoteValue{3});
  event.hidden = contains(text, "yy") || (!rest && event.is_rest());
  event.stem = contains(text, "/") ? Stem::up : contains(text, "\\") ? Stem::down : Stem::automatic;
  for (int mark = 0; mark < kMarkCount; ++mark) event.marks[mark] = contains(text, kKernMarks[mark]);
  if (event.has(Mark::marcato)) event.marks.reset(static_cast<std::size_t>(Mark::accent));
  if (contains(text, "T")) event.add(Mark::trill);
  if (contains(text, "W")) event.add(Mark::mordent);
  if (contains(text, "M")) event.add(Mark::inverted_mordent);
  if (std::string_view unit = text.substr(std::min(tremolo, text.size())); take(unit, "@")) {
    if (take(unit, "@") && event.value.tuplet == Tuplet{} && event.value.halvings > kLongestValue &&
        !event.is_grace()) {
      event.value = {event.value.halvings - 1, event.value.dots, kTremoloPair};
    }
    const int flags = std::bit_width(static_cast<unsigned>(std::max(1, take_int(unit).value_or(1)))) - 3;
    event.tremolo_strokes = std::clamp(flags - event.value.flags(), 1, 8);
  }
  result.hooked = text.find_first_of("Kk") != std::string_view::npos;
  result.beam_change = occurrences(text, 'L') - occurrences(text, 'J');
  result.slur_starts = occurrences(text, '(');
  result.slur_stops = occurrences(text, ')');
  return result;
}

std::string kern_duration(Fraction length) { return duration_text(value_for(length)); }

std::string unread_kern_signs(std::string_view text, KernStaffSigns signs) {
  static const std::bitset<256> kRead = [] {
    std::bitset<256> read;
    for (const char sign : std::string_view("0123456789%.abcdefgABCDEFGr#-nXxyqQ[]_()&LJKk/\\'`^~,;tTwWmMS$:vuoO@<> "))
      read.set(sign);
    return read;
  }();
  std::string unread;
  const std::size_t letter = text.find_first_of(kLetters);
  for (const char sign : text) {
    if (contains(kLetters, {&sign, 1}) && sign != text[letter]) unread += sign;
    if (!kRead[static_cast<unsigned char>(sign)] && sign != signs.above && sign != signs.below) unread += sign;
  }
  return unread;
}

void check_kern_token(std::string_view token, const Position& position, Findings& findings) {
  const auto fault = [&](std::string_view cause) {
    findings.add(position, concat('"', plain_text(token), "\" ", cause));
  };
  if (std::ranges::any_of(unread_kern_signs(token, {}),
                          [](char c) { return std::isxdigit(static_cast<unsigned char>(c)); }) &&
      !contains(token, "r"))
    fault("has two pitches with no space between them.");
  if (contains(token, "%")) fault("has a rational duration.");
  if (contains(token, "###") || contains(token, "---") || contains(token, "nnn")) fault("has three equal accidentals.");
  if (std::ranges::any_of(token, [](unsigned char c) { return c > '~' || c == '!' || c == '*' || c == '='; }))
    fault("has a sign that **kern lacks.");
  if (token.find_first_of("abcdefgABCDEFGr") == std::string_view::npos && !contains(token, "yy"))
    fault("is neither a note nor a rest.");
}

void respell_for_kern(Voice& voice) {
  // A tuplet's first note decides whether its number is shown.
  const auto spread_shown = [&] {
    bool shown = true;
    for (Event& event : voice) event.tuplet_shown = shown = event.tuplet_start ? event.tuplet_shown : shown;
  };
  spread_shown();
  for (Event& event : voice) {
    if (event.is_grace()) event.value.tuplet = {};
    if (event.is_grace() || event.bar_rest) continue;
    const NoteValue plain = value_for(event.length), before = event.value;
    if (before.tuplet == kTremoloPair && event.tremolo_strokes > 0 && before.length() == event.length) continue;
    // Duplets and the like are written with dots, as is usual in **kern.
    const int dots = before.length() == event.length && plain.tuplet != Tuplet{} ? before.dots : plain.dots;
    event.value = undotted_value_for(event.length / NoteValue{0, dots}.length());
    event.value.dots = dots;
    if (event.beams_to_next > 0) event.beams_to_next += std::max(0, event.value.flags() - before.flags());
  }
  trim_beams(voice);
  group_tuplets(voice);
  spread_shown();
}

// Signs follow the pitch in the order of Transcoda's normal form.
std::string kern_token(const Event& event, const Beams& beams) {
  using enum Mark;
  const std::string duration = event.bar_rest ? kern_duration(event.length) : duration_text(event.value);
  std::string token;
  for (int i = 0, last = std::max(0, count_of(event.notes) - 1); i <= last; ++i) {
    if (i > 0) token += ' ';
    const Note note = event.is_rest() ? Note() : event.notes[i];
    token.append(duration)
        .append(event.grace == Grace::plain ? "qq" : "")
        .append(event.is_rest() ? "r" : pitch_text(note));
    if (event.grace == Grace::slashed) token += 'q';
    if (event.hidden) token += "yy";
    if (event.tremolo_strokes > 0) {
      const std::string fence = event.value.tuplet == kTremoloPair ? "@@" : "@";
      token += concat(fence, 4 << (event.tremolo_strokes + event.value.flags()), fence);
    }
    for (const Mark mark : {fermata, trill, mordent, inverted_mordent, turn, inverted_turn, roll, harmonic, staccato,
                            staccatissimo, tenuto, accent, marcato, up_bow, down_bow, arpeggio}) {
      const bool implied = mark == accent && event.has(marcato);
      if (event.has(mark) && !implied && (i == 0 || mark == arpeggio))
        token += kKernMarks[static_cast<std::size_t>(mark)];
    }
    if (!event.is_rest() && event.stem != Stem::automatic) token += event.stem == Stem::up ? '/' : '\\';
    if (i == 0) token.append(event.slur_stops.size(), ')').append(event.slur_starts.size(), '(');
    if (i == 0 && event.has(breath)) token += ',';
    if (note.tie_start || note.tie_stop) token += !note.tie_stop ? '[' : note.tie_start ? '_' : ']';
  }
  return token + beam_text(beams);
}

}  // namespace primavista
