#include <map>
#include <utility>

#include "formats/abc.h"
#include "formats/abc_fields.h"
#include "formats/abc_notes.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/walk.h"

namespace primavista::abc {
namespace {

constexpr int kBarsToALine = 4, kMostBarsOnOneLine = 12;

std::string field(char name, std::string_view text) {
  return concat(name, ':', escaped(text, text.starts_with('|') || text.starts_with(':') ? "|:" : ""), '\n');
}

std::string tempo_field(const Tempo& tempo) {
  return concat("Q:", tempo.beat.numerator(), '/', tempo.beat.denominator(), '=', tempo.per_minute, '\n');
}

std::string closing_barline(const Bar& bar) {
  return bar.repeat_end ? ":|" : std::array{"|", "||", "|]", ".|", "[|]"}[static_cast<std::size_t>(bar.barline)];
}

std::string words_of(const Lane& lane, int first, int end, int verse) {
  std::string words;
  std::size_t needed = 0;
  bool extended = false;
  for (int bar = first; bar < end; ++bar) {
    for (const Slot& slot : lane.bars[bar]) {
      if (slot.event && slot.event->is_rest() && words.ends_with("_ ")) extended = false;
      if (!slot.is_note()) continue;
      const auto syllable = std::ranges::find(slot.event->lyrics, verse, &Syllable::verse);
      std::string text = syllable == slot.event->lyrics.end() ? "" : escaped(syllable->text, "-_*|~");
      std::ranges::replace(text, ' ', '~');
      if (!text.empty()) extended = syllable->extended;
      words += text.empty() ? extended ? "_ " : "* " : text + (syllable->hyphen_after ? '-' : ' ');
      if (!text.empty() || extended) needed = words.size();
    }
  }
  return std::string(trim(std::string_view(words).substr(0, needed)));
}

// Has only what ABC can spell, and the line breaks that it is written with.
Score prepared(Score score) {
  for_each_event(score, [](Event& event, Place) {
    for (Note& note : event.notes) {
      if (note.tie_stop) note.accidental = Accidental::none;
      note.staff_shift = 0;
      note.pitch = respelled(note.pitch, 2);
    }
  });
  print_accidentals(score);
  for (Bar& bar : score.bars) bar.new_system = (bar.new_system || bar.new_page) && &bar != score.bars.data();
  if (count_of(score.bars) > kMostBarsOnOneLine && std::ranges::none_of(score.bars, &Bar::new_system)) {
    Fraction meter = 1, line;
    for (Bar& bar : score.bars) {
      meter = bar.meter ? bar.meter->length() : meter;
      bar.new_system = line > kBarsToALine - Fraction(1, 4) && bar.ending == 0;
      line =
          (bar.new_system ? 0 : line) + Fraction(nearest(16 * std::min(1.0, bar.length.value() / meter.value())), 16);
    }
  }
  return score;
}

class TuneWriter {
 public:
  explicit TuneWriter(const Score& score)
      : score_(prepared(score)), lanes_(lanes_of(score_)), unit_(commonest_length(lanes_)) {
    for (const Part& part : score_.parts) parts_.insert(parts_.end(), part.staves, &part);
  }

  std::string write(int number) {
    write_header(number);
    for (const Lane& lane : lanes_) write_lane(lane);
    for (const Remark& remark : score_.remarks) out_ += remark.key == "W" ? field('W', remark.text) : "";
    return std::move(out_);
  }

 private:
  void write_header(int number) {
    std::vector<Remark> remarks = score_.remarks;
    for (Remark& remark : remarks) {
      const bool is_text = remark.key.size() == 1 && contains("ABCDEFGHJNOPRSTWXYZ", remark.key);
      if (!is_text) remark = {"N", remark.key + ": " + remark.text};
    }
    const auto own_number = std::ranges::find(remarks, "X", &Remark::key);
    out_ += field('X', own_number == remarks.end() ? std::to_string(number) : own_number->text);
    remarks.insert(remarks.begin(), {"T", score_.title});
    if (!score_.composer.empty()) remarks.insert(remarks.begin(), {"C", score_.composer});
    std::ranges::stable_sort(remarks, {},
                             [](const Remark& r) { return std::tuple(r.key != "T", r.key != "C", r.key); });
    for (const Remark& remark : remarks)
      out_ += remark.key == "X" || remark.key == "W" ? "" : field(remark.key[0], remark.text);
    const Bar opening = score_.bars.empty() ? Bar() : score_.bars[0];
    first_meter_ = meter_ = opening.meter ? meter_text(*opening.meter) : "none";
    out_ += concat("M:", meter_, "\nL:1/", unit_.denominator(), '\n', opening.tempo ? tempo_field(*opening.tempo) : "");
    if (lanes_.size() > 1) out_ += "%%score" + layout() + '\n';
    first_key_ = key_ = opening.staves.empty() ? 0 : opening.staves[0].key.value_or(0);
    out_ += "K:" + key_text(key_) + '\n';
  }

  std::string layout() const {
    std::string text;
    for (int i = 0; i < count_of(lanes_); ++i) {
      const int staff = lanes_[i].staff;
      const bool first = lanes_[i].rank == 0, last = i + 1 == count_of(lanes_) || lanes_[i + 1].rank == 0;
      const bool top = staff == 0 || parts_[staff - 1] != parts_[staff];
      const bool bottom = staff + 1 == count_of(parts_) || parts_[staff + 1] != parts_[staff];
      text += concat(' ', first && top && !bottom ? "{" : "", first && !top ? "| " : "", first && !last ? "(" : "",
                     i + 1, last && !first ? ")" : "", last && bottom && !top ? "}" : "");
    }
    return text;
  }

  void write_voice_field(const Lane& lane, const Clef& clef) {
    const Part& part = *parts_[lane.staff];
    const bool leads = lane.rank == 0 && (lane.staff == 0 || parts_[lane.staff - 1] != &part);
    // abc2midi forgets a clef's octave if a name follows it.
    std::string properties = leads && !part.name.empty() ? " name=\"" + escaped(part.name, "\"") + '"' : "";
    if (lanes_.size() > 1 || clef != Clef()) properties += " clef=" + clef_text(clef);
    if (part.transposition != 0) properties += concat(" transpose=", part.transposition);
    if (!properties.empty()) out_ += concat("V:", &lane - lanes_.data() + 1, properties, '\n');
    if (part.program > 0) out_ += concat("%%MIDI program ", part.program - 1, '\n');
  }

  // On lines of their own, because music21 does not read inline fields. It also lets one voice's last key and meter
  // run on into the next voice.
  std::string changes_at(const Lane& lane, int index, LaneState& state) {
    const Bar& bar = score_.bars[index];
    std::string fields;
    const std::string meter = bar.meter ? meter_text(*bar.meter) : index == 0 ? first_meter_ : meter_;
    if (std::exchange(meter_, meter) != meter) fields += "M:" + meter + '\n';
    state.key = bar.staves[lane.staff].key.value_or(state.key);
    if (std::exchange(key_, state.key) != state.key || (index == 0 && state.key != first_key_))
      fields += "K:" + key_text(state.key) + '\n';
    if (bar.tempo && index > 0 && &lane == lanes_.data()) fields += tempo_field(*bar.tempo);
    return fields;
  }

  // How many bars from here can be written as one Z.
  int resting_bars(int first) const {
    const int count = score_.bars[first].multi_rest;
    if (count < 2 || first + count > count_of(score_.bars) || meter_ == "none") return 1;
    for (int i = 0; i < count; ++i) {
      const Bar& bar = score_.bars[first + i];
      const bool starts =
          bar.meter || bar.tempo || bar.repeat_start || bar.new_system || bar.ending != score_.bars[first].ending;
      if ((i > 0 && starts) || (i + 1 < count && closing_barline(bar) != "|") ||
          bar.length != parse_meter(meter_).value_or(Meter()).length())
        return 1;
      for (const StaffBar& staff : bar.staves) {
        const bool rests = staff.voices.size() == 1 && staff.voices[0][0].bar_rest && staff.voices[0][0].marks.none();
        if (!rests || !staff.directions.empty() || (first + i > 0 && !staff.clefs.empty()) || (i > 0 && staff.key))
          return 1;
      }
    }
    return count;
  }

  // What stands between the notes of two bars.
  void write_between(const Bar* before, const Bar& bar, const std::string& fields, bool breaks) {
    const bool ending =
        bar.ending != 0 && (!before || before->ending != bar.ending || before->repeat_end || bar.repeat_start ||
                            before->barline == Barline::double_thin || before->barline == Barline::final);
    std::string sign = before && !breaks ? closing_barline(*before) : "";
    if (!fields.empty()) out_ += (sign.empty() ? "" : std::exchange(sign, {}) + "\\\n") + fields;
    if (bar.repeat_start) sign = sign == ":|" ? "::" : sign == "|" || sign.empty() ? "|:" : sign + " |:";
    if (ending && sign != "|" && sign != ":|")
      sign = (sign == "[|]" || sign.empty() ? "" : sign + ' ') + (bar.ending > 2 && sign != "[|]" ? '|' : '[');
    if (ending) sign += std::to_string(bar.ending);
    for (const int number : bar.further_endings) sign += ending ? concat(',', number) : "";
    if (!sign.empty()) out_ += sign + ' ';
  }

  void write_lane(const Lane& lane) {
    if (score_.bars.empty()) return;
    LaneState state{in_force(Clef(), score_.bars[0].staves[lane.staff].clefs, 0)};
    write_voice_field(lane, state.clef);
    StaffState staff;
    int line_start = 0;
    const bool sung = verses_in(lane, 0, count_of(score_.bars)) > 0;
    for (int i = 0, count = 1; i < count_of(score_.bars); i += count) {
      const Bar& bar = score_.bars[i];
      write_between(i > 0 ? &score_.bars[i - 1] : nullptr, bar, changes_at(lane, i, state), i == line_start);
      count = resting_bars(i);
      const std::vector<Change<Clef>>& clefs = bar.staves[lane.staff].clefs;
      std::string notes =
          count > 1 ? concat(lane.rank == 0 ? 'Z' : 'X', count) : notes_text(lane, i, clefs, staff.clef, state, unit_);
      if (const std::size_t end = notes.find(']'); notes.starts_with("[P:") && i == line_start) {
        out_.insert(out_.rfind('\n') + 1, notes.substr(1, end - 1) + '\n');
        notes.erase(0, end + 1);
      }
      out_ += notes + ' ';
      staff.pass(bar.staves[lane.staff]);
      const int end = i + count;
      if (end < count_of(score_.bars) && !score_.bars[end].new_system) continue;
      out_ += closing_barline(score_.bars[end - 1]) + '\n';
      for (int verse = 1; sung && verse <= std::max(1, verses_in(lane, line_start, end)); ++verse) {
        out_ += "w:" + words_of(lane, line_start, end, verse) + '\n';
      }
      line_start = end;
    }
  }

  static int verses_in(const Lane& lane, int first, int end) {
    int verses = 0;
    for (int bar = first; bar < end; ++bar) {
      for (const Slot& slot : lane.bars[bar]) {
        if (slot.is_note() && !slot.event->lyrics.empty())
          verses = std::max(verses, std::ranges::max(slot.event->lyrics, {}, &Syllable::verse).verse);
      }
    }
    return verses;
  }

  Score score_;
  std::vector<Lane> lanes_;
  Fraction unit_;
  std::vector<const Part*> parts_;  // Of each staff.
  std::string out_, first_meter_, meter_;
  int first_key_ = 0, key_ = 0;
};

}  // namespace
}  // namespace primavista::abc

namespace primavista {

std::string write_abc(std::span<const Score> tunes) {
  std::string text = "%abc-2.1\n";
  for (int i = 0; i < count_of(tunes); ++i) text += (i > 0 ? "\n" : "") + abc::TuneWriter(tunes[i]).write(i + 1);
  return text;
}

std::set<std::string> abc_losses(const Score& score) {
  std::set<std::string> losses;
  for (const Bar& bar : score.bars) {
    for (const StaffBar& staff : bar.staves) {
      if (!staff.octave_lines.empty()) losses.insert("octave lines (the notes keep their pitch)");
      if (staff.repeats > 0) losses.insert("bar-repeat signs (the notes are written out)");
    }
  }
  for (const abc::Lane& lane : abc::lanes_of(score)) {
    bool tied = false;
    for (const std::vector<abc::Slot>& slots : lane.bars) {
      for (const abc::Slot& slot : slots) {
        if (!slot.event) continue;
        const Event& event = *slot.event;
        if (event.cue) losses.insert("cue size");
        if (!event.lyrics.empty() && !slot.is_note()) losses.insert("lyrics under rests and grace notes");
        if (std::ranges::any_of(event.notes, &Note::staff_shift)) losses.insert("crossings between staves");
        if (!tied && std::ranges::any_of(event.notes, &Note::tie_stop)) losses.insert("ties between voices");
        tied = (tied && event.is_grace()) || std::ranges::any_of(event.notes, &Note::tie_start);
        for (const int slur : event.slur_starts) {
          if (!lane.slurs.contains(slur)) losses.insert("slurs between voices");
        }
      }
    }
  }
  return losses;
}

}  // namespace primavista
