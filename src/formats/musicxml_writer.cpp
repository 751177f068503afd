#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "formats/chord_symbols.h"
#include "formats/musicxml.h"
#include "formats/musicxml_notes.h"
#include "score/bar_numbers.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

using namespace musicxml;

// The fewest divisions of a quarter note that make every time in the bar whole.
std::int64_t divisions_for(const Bar& bar) {
  Fraction unit = {1, 4};
  const auto fit = [&](Fraction time) { unit = {1, std::lcm(unit.denominator(), time.denominator())}; };
  const auto fit_gap = [&](Fraction start, Fraction end) {
    if (end <= start) return;
    for (const NoteValue& rest : rests_for(end - start)) fit(rest.length());
  };
  fit(bar.length);
  for (const StaffBar& staff : bar.staves) {
    fit_gap(staff.voices.empty() || staff.voices[0].empty() ? 0 : staff.voices[0].back().end(), bar.length);
    for (const Voice& voice : staff.voices) {
      Fraction end;
      for (const Event& event : voice) {
        fit_gap(std::exchange(end, event.end()), event.onset);
        fit(event.onset);
        fit(event.length);
      }
    }
    for (const auto& change : staff.clefs) fit(change.onset);
    for (const auto& change : staff.octave_lines) fit(change.onset);
    for (const Direction& direction : staff.directions) fit(direction.onset);
  }
  return unit.denominator() / 4;
}

// One value for the whole score, as some programs need; 0 if that would be too large.
std::int64_t common_divisions(const Score& score) {
  std::int64_t divisions = 1;
  for (const Bar& bar : score.bars) {
    divisions = std::lcm(divisions, divisions_for(bar));
    if (divisions > 1 << 20) return 0;
  }
  return divisions;
}

void write_harmony(Node harmony, const ChordSymbol& chord) {
  const auto write_letter = [&](const std::string& name, ChordSymbol::Letter letter) {
    const Node node = harmony.append_child(name.c_str());
    add(node, (name + "-step").c_str(), letter.step);
    if (letter.alter != 0) add(node, (name + "-alter").c_str(), letter.alter);
  };
  write_letter("root", chord.root);
  with(add(harmony, "kind", chord.kind()), "text", chord.suffix);
  if (chord.bass) write_letter("bass", *chord.bass);
  for (const auto [value, alter] : chord.degrees()) {
    const Node degree = with(harmony.append_child("degree"), "print-object", "no");
    add(degree, "degree-value", value);
    add(degree, "degree-alter", alter);
    add(degree, "degree-type", value == 5 ? "alter" : "add");
  }
}

void write_identification(Node node, const std::string& composer, std::span<const Remark> remarks) {
  if (!composer.empty()) with(add(node, "creator", composer), "type", "composer");
  Node others = node.append_child("miscellaneous");
  const Node encoding = node.insert_child_before("encoding", others);
  add(encoding, "software", "primavista");
  for (const Remark& remark : remarks) {
    const auto creator = std::ranges::find(musicxml::kCreators, remark.key, [](auto c) { return c.first; });
    if (creator != musicxml::kCreators.end()) {
      node.insert_move_before(with(add(node, "creator", remark.text), "type", creator->second),
                              node.child("rights") ? node.child("rights") : encoding);
    } else if (remark.key == "YEC") {
      node.insert_move_before(add(node, "rights", remark.text), encoding);
    } else {
      with(add(others, "miscellaneous-field", remark.text), "name", remark.key);
    }
  }
  if (!others.first_child()) node.remove_child(others);
}

class PartWriter {
 public:
  PartWriter(const Score& score, const Part& part, int first_staff, bool for_engraver)
      : score_(score),
        transposition_(part.transposition),
        first_staff_(first_staff),
        staves_(part.staves),
        for_engraver_(for_engraver),
        octave_lines_(staves_),
        repeats_(staves_),
        notes_(first_staff, staves_, for_engraver) {}

  void write(Node part, std::int64_t common) {
    if (score_.bars.empty()) with(part.append_child("measure"), "number", 1);
    for (index_ = 0; index_ < count_of(score_.bars); ++index_) {
      const Bar& bar = score_.bars[index_];
      const int number = first_bar_number(score_) + index_;
      measure_ = notes_.measure = with(part.append_child("measure"), "number", number);
      if (number == 0) with(measure_, "implicit", "yes");
      if (bar.new_system || bar.new_page)
        with(measure_.append_child("print"), bar.new_page ? "new-page" : "new-system", "yes");
      if (bar.doubtful)
        measure_.append_child(pugi::node_comment).set_value(" Check this bar: it did not fit its meter. ");
      write_left_barline(bar);
      write_attributes(bar, common > 0 ? common : divisions_for(bar));
      now_ = 0;
      if (bar.tempo && first_staff_ == 0 && !for_engraver_) write_tempo(*bar.tempo);
      for (int staff = 0; staff < staves_; ++staff) write_staff(bar, staff);
      move_to(bar.length);
      write_right_barline(bar);
    }
  }

 private:
  void move_to(Fraction time) {
    if (time != now_)
      add(measure_.append_child(time < now_ ? "backup" : "forward"), "duration", std::abs(notes_.ticks(time - now_)));
    now_ = time;
  }

  int ending_at(int index) const { return index >= 0 && index < count_of(score_.bars) ? score_.bars[index].ending : 0; }

  std::string ending_numbers(const Bar& bar) const {
    std::string numbers = std::to_string(bar.ending);
    for (const int number : bar.further_endings) numbers += for_engraver_ ? "" : concat(", ", number);
    return numbers;
  }

  void write_tempo(const Tempo& tempo) {
    Node parent = measure_;
    if (const NoteValue beat = value_for(tempo.beat); tempo.shown && beat.tuplet == Tuplet{}) {
      Node metronome = direction_type(0, true).append_child("metronome");
      add(metronome, "beat-unit", musicxml::kTypes[beat.halvings - kLongestValue]);
      for (int dot = 0; dot < beat.dots; ++dot) metronome.append_child("beat-unit-dot");
      add(metronome, "per-minute", tempo.per_minute);
      parent = metronome.parent().parent();
    }
    with(parent.append_child("sound"), "tempo", concat(4 * tempo.beat.value() * tempo.per_minute));
  }

  void write_left_barline(const Bar& bar) {
    const bool ending = bar.ending != 0 && bar.ending != ending_at(index_ - 1);
    if (!ending && !bar.repeat_start) return;
    Node node = with(measure_.append_child("barline"), "location", "left");
    if (bar.repeat_start) add(node, "bar-style", "heavy-light");
    if (ending) with(with(node.append_child("ending"), "number", ending_numbers(bar)), "type", "start");
    if (bar.repeat_start) with(node.append_child("repeat"), "direction", "forward");
  }

  void write_right_barline(const Bar& bar) {
    const bool ending = bar.ending != 0 && bar.ending != ending_at(index_ + 1);
    const Barline style = bar.repeat_end ? Barline::final : bar.barline;
    if (!ending && style == Barline::single) return;
    Node node = with(measure_.append_child("barline"), "location", "right");
    if (style != Barline::single) add(node, "bar-style", musicxml::kBarStyles[static_cast<std::size_t>(style)]);
    if (ending)
      with(with(node.append_child("ending"), "number", ending_numbers(bar)), "type",
           bar.repeat_end ? "stop" : "discontinue");
    if (bar.repeat_end) with(node.append_child("repeat"), "direction", "backward");
  }

  void write_attributes(const Bar& bar, std::int64_t divisions) {
    Node node = measure_.append_child("attributes");
    if (std::exchange(notes_.divisions, divisions) != divisions) add(node, "divisions", divisions);
    const auto staves = std::span(bar.staves).subspan(first_staff_, staves_);
    const bool one_key = std::ranges::all_of(staves, [&](const StaffBar& s) { return s.key == staves[0].key; });
    for (int s = 0; s < (one_key ? 1 : staves_); ++s) {
      const std::optional<int> fifths = staves[s].key;
      if (!fifths) continue;
      const Node key = node.append_child("key");
      if (!one_key) with(key, "number", s + 1);
      add(key, "fifths", *fifths);
    }
    if (bar.meter) {
      using enum Meter::Sign;
      const Node time = node.append_child("time");
      if (bar.meter->sign == hidden) with(time, "print-object", "no");
      if (bar.meter->sign == common || bar.meter->sign == cut)
        with(time, "symbol", bar.meter->sign == cut ? "cut" : "common");
      add(time, "beats", bar.meter->beats);
      add(time, "beat-type", bar.meter->unit);
    }
    if (index_ == 0 && staves_ > 1) add(node, "staves", staves_);
    for (int s = 0; s < staves_; ++s) {
      if (!staves[s].clefs.empty() && staves[s].clefs[0].onset == 0) write_clef(node, staves[s].clefs[0].to, s);
    }
    if (index_ == 0 && transposition_ != 0 && !for_engraver_) {
      const Node transpose = node.append_child("transpose");
      add(transpose, "diatonic", nearest(transposition_ % 12 * 7 / 12.0));
      add(transpose, "chromatic", transposition_ % 12);
      if (transposition_ / 12 != 0) add(transpose, "octave-change", transposition_ / 12);
    }
    if (bar.multi_rest > 1) add(node.append_child("measure-style"), "multiple-rest", bar.multi_rest);
    for (int s = 0; s < staves_; ++s) write_bar_repeat(node, staves[s].repeats, s);
    if (!node.first_child()) measure_.remove_child(node);
  }

  void write_bar_repeat(Node attributes, int bars, int staff) {
    const auto style = [&] {
      const Node node = attributes.append_child("measure-style");
      return staves_ > 1 ? with(node, "number", staff + 1) : node;
    };
    const int before = std::exchange(repeats_[staff], bars);
    if (before == bars) return;
    if (before > 0) with(style().append_child("measure-repeat"), "type", "stop");
    if (bars > 0) with(with(add(style(), "measure-repeat", bars), "type", "start"), "slashes", bars);
  }

  void write_clef(Node attributes, const Clef& clef, int staff) const {
    const Node node = attributes.append_child("clef");
    if (staves_ > 1) with(node, "number", staff + 1);
    add(node, "sign", clef.sign == 'X' ? "percussion" : std::string(1, clef.sign));
    if (clef.sign != 'X') add(node, "line", clef.line);
    if (clef.octave != 0) add(node, "clef-octave-change", clef.octave);
  }

  // Clefs and directions go among the notes of the first voice.
  void write_staff(const Bar& bar, int staff) {
    const StaffBar& content = bar.staves[first_staff_ + staff];
    std::set<Fraction> signs;
    for (const auto& change : content.clefs) signs.insert(change.onset);
    for (const auto& change : content.octave_lines) signs.insert(change.onset);
    for (const Direction& direction : content.directions) signs.insert(direction.onset);
    const auto write_signs_until = [&](Fraction time) {
      for (; !signs.empty() && *signs.begin() <= time; signs.erase(signs.begin()))
        write_signs(content, staff, *signs.begin());
    };
    for (int v = 0; v < std::max(1, count_of(content.voices)); ++v) {
      const int number = v < 4 ? 4 * staff + v + 1 : 4 * staves_ + staves_ * (v - 4) + staff + 1;
      Fraction end;
      const std::vector<Beams> beams =
          v < count_of(content.voices) && !for_engraver_ ? beams_over_rests(content.voices[v]) : std::vector<Beams>();
      for (int i = 0; v < count_of(content.voices) && i < count_of(content.voices[v]); ++i) {
        const Event& event = content.voices[v][i];
        if (event.onset > end) {
          write_signs_until(end);
          move_to(end);
          notes_.write_hidden_rest(event.onset - end, staff, number);
          now_ = event.onset;
        }
        write_signs_until(event.onset);
        move_to(event.onset);
        notes_.write_event(event, for_engraver_ ? beams_at(content.voices[v], i) : beams[i],
                           {index_, first_staff_ + staff, v, i}, number);
        now_ = end = event.end();
      }
      if (v == 0 && end < bar.length) {
        write_signs_until(end);
        move_to(end);
        notes_.write_hidden_rest(bar.length - end, staff, number);
        now_ = bar.length;
      }
      write_signs_until(bar.length);
    }
    if (index_ + 1 == count_of(score_.bars)) write_octave_line(staff, 0);
  }

  Node direction_type(int staff, bool above) {
    Node direction = with(measure_.append_child("direction"), "placement", above ? "above" : "below");
    const Node type = direction.append_child("direction-type");
    if (staves_ > 1) add(direction, "staff", staff + 1);
    return type;
  }

  void write_octave_line(int staff, int shift) {
    const auto write = [&](int octaves, const char* type) {
      const Node node = direction_type(staff, octaves > 0).append_child("octave-shift");
      with(with(with(node, "type", type), "size", 1 + 7 * std::abs(octaves)), "number", staff % 16 + 1);
    };
    if (const int open = std::exchange(octave_lines_[staff], shift); open != 0) write(open, "stop");
    if (shift != 0) write(shift, shift > 0 ? "down" : "up");
  }

  void write_signs(const StaffBar& content, int staff, Fraction time) {
    for (const auto& change : content.clefs) {
      if (change.onset != time || time == 0) continue;
      move_to(time);
      write_clef(measure_.append_child("attributes"), change.to, staff);
    }
    for (const auto& change : content.octave_lines) {
      if (change.onset != time) continue;
      move_to(time);
      write_octave_line(staff, change.to);
    }
    for (const Direction& direction : content.directions) {
      if (direction.onset != time) continue;
      move_to(time);
      write_direction(direction, staff);
    }
  }

  void write_direction(const Direction& direction, int staff) {
    using enum Direction::Kind;
    static const std::set<std::string> kDynamics = {"p",  "pp",  "ppp",  "pppp", "f",  "ff",  "fff", "ffff", "mp", "mf",
                                                    "sf", "sfp", "sfpp", "fp",   "rf", "rfz", "sfz", "sffz", "fz"};
    const Direction::Kind kind = direction.kind;
    if (kind == rehearsal && for_engraver_) return;
    if (const auto chord = kind == chord_symbol ? parse_chord_symbol(direction.text) : std::nullopt) {
      const Node harmony = measure_.append_child("harmony");
      write_harmony(harmony, *chord);
      if (staves_ > 1) add(harmony, "staff", staff + 1);
      return;
    }
    Node type = direction_type(staff, direction.above || kind == chord_symbol);
    if (kind == words || kind == chord_symbol || kind == rehearsal) {
      add(type, kind == rehearsal ? "rehearsal" : "words", direction.text);
    } else if (kind == dynamic && kDynamics.contains(direction.text)) {
      type.append_child("dynamics").append_child(direction.text.c_str());
    } else if (kind == dynamic) {
      add(type.append_child("dynamics"), "other-dynamics", direction.text);
    } else if (kind == segno || kind == coda) {
      type.append_child(kind == segno ? "segno" : "coda");
    } else if (kind == pedal_down || kind == pedal_up) {
      with(with(type.append_child("pedal"), "type", kind == pedal_down ? "start" : "stop"), "line", "no");
    } else {
      const char* shape = kind == crescendo ? "crescendo" : kind == diminuendo ? "diminuendo" : "stop";
      with(with(type.append_child("wedge"), "type", shape), "number", staff % 16 + 1);
    }
  }

  const Score& score_;
  int transposition_;
  int first_staff_;
  int staves_;
  bool for_engraver_;
  std::vector<int> octave_lines_;
  std::vector<int> repeats_;
  NoteWriter notes_;
  int index_ = 0;
  Node measure_;
  Fraction now_;
};

}  // namespace

std::string write_musicxml(const Score& score, bool for_engraver) {
  pugi::xml_document document;
  with(with(document.append_child(pugi::node_declaration), "version", "1.0"), "encoding", "UTF-8");
  document.append_child(pugi::node_doctype)
      .set_value(R"(score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" )"
                 R"("http://www.musicxml.org/dtds/partwise.dtd")");
  Node root = with(document.append_child("score-partwise"), "version", "4.0");
  if (!score.title.empty()) add(root.append_child("work"), "work-title", score.title);
  write_identification(root.append_child("identification"), score.composer,
                       std::span(score.remarks).first(for_engraver ? 0 : score.remarks.size()));
  Node list = root.append_child("part-list");
  const std::int64_t divisions = common_divisions(score);
  int first_staff = 0, number = 0;
  for (const Part& part : score.parts) {
    const std::string id = concat('P', ++number);
    Node entry = with(list.append_child("score-part"), "id", id);
    add(entry, "part-name", part.name);
    if (part.program > 0 && !for_engraver) {
      add(with(entry.append_child("score-instrument"), "id", id + "-I1"), "instrument-name", part.name);
      add(with(entry.append_child("midi-instrument"), "id", id + "-I1"), "midi-program", part.program);
    }
    PartWriter(score, part, first_staff, for_engraver).write(with(root.append_child("part"), "id", id), divisions);
    first_staff += part.staves;
  }
  std::ostringstream out;
  document.save(out, "  ");
  return std::move(out).str();
}

}  // namespace primavista
