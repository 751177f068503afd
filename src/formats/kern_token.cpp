#include "formats/kern_token.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "formats/kern.h"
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
  NoteValue value = divisions == 0 ? NoteValue{-zeros} : undotted_value_for({wholes, divisions});
  value.dots = dots;
  return value;
}

Note parse_note(std::string_view text, std::size_t start, KernStaffSigns signs) {
  const int letter = static_cast<int>(kLetters.find(text[start]));
  const int repeats = occurrences(text, text[start]);
  Note note;
  note.pitch = {7 * (letter < 7 ? 3 + repeats : 4 - repeats) + letter % 7,
                occurrences(text, '#') - occurrences(text, '-')};
  if (note.pitch.octave() < 0 || note.pitch.octave() > 9 || std::abs(note.pitch.alter) > 3) {
    throw Error(concat("\"", text, "\" has an impossible pitch."));
  }
  const bool forced = contains(text, "#X") || contains(text, "-X") || (contains(text, "n") && !contains(text, "ny"));
  if (forced) note.accidental = accidental_for(note.pitch.alter);
  note.tie_start = text.find_first_of("[_") != std::string_view::npos;
  note.tie_stop = text.find_first_of("]_") != std::string_view::npos;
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
  if (length == 2 || length == 4) return length == 2 ? "0" : "00";
  return length.numerator() == 1 ? concat(length.denominator()) : concat(length.denominator(), '%', length.numerator());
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
  const std::optional<NoteValue> value = parse_value(text);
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
  result.beam_change = occurrences(text, 'L') - occurrences(text, 'J');
  result.slur_starts = occurrences(text, '(');
  result.slur_stops = occurrences(text, ')');
  return result;
}

std::string kern_duration(Fraction length) { return duration_text(value_for(length)); }

std::string kern_token(const Voice& voice, int index) {
  const Event& event = voice[index];
  // Duplets and the like are written with dots, as is usual in **kern.
  const bool as_written =
      event.is_grace() || (event.value.length() == event.length && value_for(event.length).tuplet != Tuplet{});
  const std::string duration = as_written ? duration_text(event.value) : kern_duration(event.length);
  std::string token(event.slur_starts.size(), '(');
  for (int i = 0; i < std::max(1, count_of(event.notes)); ++i) {
    if (i > 0) token += ' ';
    const Note note = event.is_rest() ? Note() : event.notes[i];
    if (note.tie_start && !note.tie_stop) token += '[';
    token += duration + (event.is_rest() ? "r" : pitch_text(note));
    if (event.is_grace()) token += event.grace == Grace::slashed ? "q" : "qq";
    if (event.hidden) token += "yy";
    for (int mark = 0; mark < kMarkCount; ++mark) {
      if (event.marks[mark] && (i == 0 || static_cast<Mark>(mark) == Mark::arpeggio)) token += kKernMarks[mark];
    }
    if (!event.is_rest() && event.stem != Stem::automatic) token += event.stem == Stem::up ? '/' : '\\';
    if (note.tie_stop) token += note.tie_start ? '_' : ']';
  }
  return token.append(event.slur_stops.size(), ')') + beam_text(beams_at(voice, index));
}

}  // namespace primavista
