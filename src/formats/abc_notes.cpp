#include "formats/abc_notes.h"

#include <map>

#include "formats/abc.h"
#include "formats/abc_fields.h"
#include "formats/chord_symbols.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/walk.h"

namespace primavista::abc {
namespace {

std::string multiplier_text(Fraction times) {
  std::string text = times.numerator() == 1 ? "" : std::to_string(times.numerator());
  if (times.denominator() > 1) text += times == Fraction(1, 2) ? "/" : '/' + std::to_string(times.denominator());
  return text;
}

std::string decoration(std::string_view name) { return '!' + std::string(name) + '!'; }

std::string direction_text(const Direction& direction) {
  using enum Direction::Kind;
  const Direction::Kind kind = direction.kind;
  if (kind == dynamic && is_dynamic(direction.text)) return decoration(direction.text);
  if (kind == rehearsal) return "[P:" + escaped(direction.text, "]\"") + ']';
  if (kind == chord_symbol && parse_chord_symbol(direction.text)) return '"' + direction.text + '"';
  for (const Sign& sign : kSigns) {
    if (sign.kind == kind && (kind != words || sign.text == direction.text)) return decoration(sign.name);
  }
  // music21 takes the first string before a note for a chord, and fails if that has a comma.
  return std::string(contains(direction.text, ",") ? "\"^\"" : "") +
         (direction.above || kind == chord_symbol ? "\"^" : "\"_") + escaped(direction.text, "\"") + '"';
}

std::string tuplet_text(Tuplet tuplet, int notes) {
  const bool usual = tuplet == Tuplet{3, 2} || tuplet == Tuplet{2, 3} || tuplet == Tuplet{4, 3};
  return usual && notes == tuplet.actual ? concat('(', tuplet.actual)
                                         : concat('(', tuplet.actual, ':', tuplet.normal, ':', notes);
}

// Programs differ on how far an accidental reaches: over its own octave or over all, and into chords or not. One is
// left out only where they agree.
class Accidentals {
 public:
  explicit Accidentals(int key) : key_(key) {}

  std::string text_for(const Note& note, bool in_chord) {
    const int step = note.pitch.step(), alter = note.pitch.alter, by_key = key_alter(key_, step);
    const auto implies = [&](const std::map<int, int>& seen, int at) {
      return (seen.contains(at) ? seen.at(at) : by_key) == alter;
    };
    if (note.accidental == Accidental::none && implies(by_degree_, note.pitch.degree) && implies(by_step_, step) &&
        (in_chord ? by_key == alter : implies(outside_chords_, step))) {
      return "";
    }
    by_degree_[note.pitch.degree] = by_step_[step] = alter;
    if (!in_chord) outside_chords_[step] = std::clamp(alter, -1, 1);
    return alter == 0 ? "=" : std::string(std::abs(alter), alter > 0 ? '^' : '_');
  }

 private:
  int key_;
  std::map<int, int> by_degree_, by_step_, outside_chords_;
};

class BarWriter {
 public:
  BarWriter(const Lane& lane, int bar, LaneState& state, Fraction unit)
      : lane_(lane), slots_(lane.bars[bar]), state_(state), unit_(unit), accidentals_(state.key) {}

  std::string write(const std::vector<Change<Clef>>& clefs, Clef clef_before) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Slot& slot = slots_[i];
      const bool last = i + 1 == slots_.size();
      if (i > 0 && !beamed_ && !slots_[i - 1].is_grace() && (!last || !slot.directions.empty())) out_ += ' ';
      if (const Clef clef = in_force(clef_before, clefs, slot.onset); !last && clef != state_.clef) {
        out_ += "[K:clef=" + clef_text(state_.clef = clef) + ']';
      }
      write_directions(slot);
      if (slot.is_grace()) {
        i = write_graces(i);
      } else if (!last) {
        write_timed(i, clefs);
      }
    }
    return std::move(out_);
  }

 private:
  void write_directions(const Slot& slot) {
    using enum Direction::Kind;
    for (const Direction* direction : slot.directions) {
      if (direction->kind == crescendo || direction->kind == diminuendo) state_.growing = direction->kind == crescendo;
      out_ += direction->kind == hairpin_end && !state_.growing ? "!diminuendo)!" : direction_text(*direction);
    }
  }

  std::string slurs(const std::vector<int>& numbers, char sign) const {
    const auto count = std::ranges::count_if(numbers, [&](int slur) { return lane_.slurs.contains(slur); });
    return {std::string(count, sign)};
  }

  std::size_t write_graces(std::size_t first) {
    std::size_t last = first;
    while (slots_[last + 1].is_grace() && slots_[last + 1].event->grace == slots_[first].event->grace) ++last;
    for (std::size_t i = first; i <= last; ++i) {
      const Event& event = *slots_[i].event;
      out_ += slurs(event.slur_starts, '(');
      if (i == first) out_ += event.grace == Grace::slashed ? "{/" : "{";
      write_event(event, slots_[i].written / grace_unit(static_cast<int>(last - first + 1)));
      if (i == last) out_ += '}';
      out_ += slurs(event.slur_stops, ')');
      if (i < last && event.beams_to_next == 0) out_ += ' ';
    }
    return last;
  }

  // music21 finds the two notes of a broken rhythm only if no tie, slur, dot or bow stands between them.
  bool is_broken(std::size_t i, const std::vector<Change<Clef>>& clefs) const {
    if (!is_dotted_pair(slots_, i)) return false;
    const Event &a = *slots_[i].event, &b = *slots_[i + 1].event;
    const auto is_sign = [](const Direction* d) {
      return d->kind != Direction::Kind::chord_symbol && d->kind != Direction::Kind::words;
    };
    return (a.length + b.length <= std::max(2 * unit_, Fraction(1, 4))) && a.notes.size() == 1 && b.notes.size() == 1 &&
           !a.notes[0].tie_start && slurs(a.slur_stops, ')').empty() && slurs(b.slur_starts, '(').empty() &&
           !b.has(Mark::staccato) && !b.has(Mark::up_bow) && !b.has(Mark::down_bow) &&
           std::ranges::none_of(slots_[i + 1].directions, is_sign) &&
           in_force(Clef(), clefs, a.onset) == in_force(Clef(), clefs, b.onset);
  }

  void write_timed(std::size_t i, const std::vector<Change<Clef>>& clefs) {
    const Slot& slot = slots_[i];
    if (slot.tuplet != Tuplet{} && i >= tuplet_end_) write_tuplet(i);
    const bool opens = broken_ == 0 && is_broken(i, clefs);
    if (opens) broken_ = (slot.written + slots_[i + 1].written) / 2;
    const Fraction times = (broken_ > 0 ? broken_ : slot.written) / unit_;
    if (slot.event) {
      out_ += slurs(slot.event->slur_starts, '(');
      write_event(*slot.event, times);
      out_ += slurs(slot.event->slur_stops, ')');
    } else {
      // A spacer takes any words, which music21 would read as a note on the x.
      out_ += (slot.directions.empty() ? "x" : "yx") + multiplier_text(times);
    }
    if (opens) out_ += slot.written > broken_ ? '>' : '<';
    if (!opens) broken_ = 0;
    if (!slot.is_note()) return;
    // A beam can pass over short rests only.
    const auto next = std::find_if(
        slots_.begin() + static_cast<std::ptrdiff_t>(i) + 1, slots_.end(),
        [](const Slot& s) { return s.is_note() || !s.event || (!s.is_grace() && s.written >= Fraction(1, 4)); });
    beamed_ = (slot.event->beams_to_next > 0 && next->is_note()) || (opens && slot.written > Fraction(1, 4));
  }

  void write_tuplet(std::size_t first) {
    int notes = 1;
    for (tuplet_end_ = first + 1; tuplet_end_ < slots_.size(); ++tuplet_end_) {
      const Slot& slot = slots_[tuplet_end_];
      if (slot.is_grace()) continue;
      if (slot.tuplet != slots_[first].tuplet || !slot.event != !slots_[first].event ||
          (slot.event && slot.event->tuplet_start))
        break;
      ++notes;
    }
    out_ += tuplet_text(slots_[first].tuplet, notes);
  }

  void write_event(const Event& event, Fraction times) {
    const auto all = [&](const auto& test) { return std::ranges::all_of(event.notes, test); };
    const bool chord = event.notes.size() > 1,
               tied = !event.is_rest() && all([](const Note& n) { return n.tie_start; });
    std::string notes;
    for (const Note& note : event.notes) {
      if (note.head != HeadShape::oval) notes += decoration(kHeads[static_cast<std::size_t>(note.head)]);
      const int octave = note.pitch.octave() - state_.clef.octave;
      notes += accidentals_.text_for(note, chord);
      notes += (octave > 4 ? "cdefgab" : "CDEFGAB")[note.pitch.step()];
      notes += octave > 4 ? std::string(octave - 5, '\'') : std::string(4 - octave, ',');
      if (note.tie_start && !tied) notes += '-';
    }
    if (event.hidden && !event.is_rest()) out_ += "!invisible!";
    if (event.tremolo_strokes > 0) out_ += decoration(std::string(event.tremolo_strokes, '/'));
    for (const std::string& mark : event.other_marks) {
      if (mark.find_first_of("! |[]:%\"{}\\") == std::string::npos) out_ += decoration(plain_text(mark));
    }
    for (int i = kMarkCount - 1; i >= 0; --i) {
      if (!event.marks[i] || static_cast<Mark>(i) == Mark::roll) continue;
      const auto mark = static_cast<Mark>(i);
      out_ += mark == Mark::staccato   ? "."
              : mark == Mark::up_bow   ? "u"
              : mark == Mark::down_bow ? "v"
                                       : decoration(kMarks[i]);
    }
    // music21 takes "~" only straight before a letter.
    if (event.has(Mark::roll)) out_ += !chord && notes.find_first_of("!^_=") != 0 && !notes.empty() ? "~" : "!roll!";
    out_ += chord ? '[' + notes + ']' : !event.is_rest() ? notes : event.hidden ? "x" : "z";
    out_ += multiplier_text(times);
    if (tied) out_ += '-';
  }

  const Lane& lane_;
  const std::vector<Slot>& slots_;
  LaneState& state_;
  Fraction unit_;
  Accidentals accidentals_;
  std::string out_;
  bool beamed_ = false;
  Fraction broken_;  // The length that each note of an open pair is written with.
  std::size_t tuplet_end_ = 0;
};

}  // namespace

std::string notes_text(const Lane& lane, int bar, const std::vector<Change<Clef>>& clefs, Clef clef_before,
                       LaneState& state, Fraction unit) {
  return BarWriter(lane, bar, state, unit).write(clefs, clef_before);
}

}  // namespace primavista::abc
