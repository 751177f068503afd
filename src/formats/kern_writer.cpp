#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "formats/kern.h"
#include "formats/kern_signatures.h"
#include "formats/kern_table.h"
#include "formats/kern_text.h"
#include "formats/kern_token.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/bar_numbers.h"
#include "score/normal_form.h"
#include "score/walk.h"

namespace primavista {
namespace {

std::string barline_style(const Bar* before, const Bar* after) {
  const bool end = before && before->repeat_end, start = after && after->repeat_start;
  if (end || start) return end && start ? ":|!|:" : end ? ":|!" : "!|:";
  return before ? std::array{"", "||", "|!", ".", "-"}[static_cast<std::size_t>(before->barline)] : "-";
}

// A change that no note of its bar follows would be read as the next bar's. Returns whether there was one.
bool move_late_changes_to_barline(Bar& bar) {
  Fraction last;
  for (const StaffBar& staff : bar.staves) {
    for (const Voice& voice : staff.voices)
      if (!voice.empty())
        last = std::max(last, voice.back().end() < bar.length ? voice.back().end() : voice.back().onset);
  }
  bool moved = false;
  const auto move = [&](auto& changes) {
    for (auto& change : changes) {
      moved = moved || change.onset > last;
      if (change.onset > last) change.onset = bar.length;
    }
  };
  for (StaffBar& staff : bar.staves) {
    move(staff.clefs);
    move(staff.octave_lines);
  }
  return moved;
}

class KernWriter {
 public:
  KernWriter(Score score, bool reduced)
      : score_(std::move(score)), reduced_(reduced), staves_(score_.staff_count()), octave_lines_(staves_.size()) {
    if (reduced) reduce(score_);
    if (std::ranges::count_if(score_.bars, move_late_changes_to_barline) > 0) normalize(score_);
    for_each_voice(score_, [](Voice& voice, Place) { respell_for_kern(voice); });
    // Kern prints a natural only where it is written, and any other accidental wherever it is needed.
    std::vector<Note*> naturals;
    for_each_event(score_, [&](Event& event, Place place) {
      for (Note& note : event.notes) {
        if (note.accidental == Accidental::natural) naturals.push_back(&note);
        crosses_staves_ = crosses_staves_ || note.staff_shift != 0;
      }
      for (const Syllable& syllable : event.lyrics) {
        staves_[place.staff].verses = std::max(staves_[place.staff].verses, syllable.verse);
      }
    });
    keep_courtesy_accidentals(score_);
    for (Note* note : naturals) note->accidental = Accidental::natural;
    for (const Bar& bar : score_.bars) {
      for (int s = 0; s < count_of(staves_); ++s) {
        for (const Direction& direction : bar.staves[s].directions) {
          staves_[s].dynamics = staves_[s].dynamics || is_kern_dynamic(direction);
          staves_[s].chords = staves_[s].chords ||
                              (direction.kind == Direction::Kind::chord_symbol && !mxhm_token(direction.text).empty());
        }
      }
    }
  }

  std::string write() {
    out_ = reference_record({"COM", score_.composer}) + reference_record({"OTL", score_.title});
    write_header();
    for (int i = 0; i < count_of(score_.bars); ++i) {
      const Bar& bar = score_.bars[i];
      const Bar* before = i > 0 ? &score_.bars[i - 1] : nullptr;
      const int number = first_bar_number(score_) + i;
      set_voices([&](int s) { return std::min(staves_[s].voices, count_of(bar.staves[s].voices)); });
      write_clefs(bar, 0);
      if (!before) write_signatures(bar);
      if (bar.new_system || bar.new_page) out_ += bar.new_page ? "!!LO:PB:g=original\n" : "!!LO:LB:g=original\n";
      if (reduced_ && (before || bar.repeat_start)) write_all('=' + barline_style(before, &bar));
      if (!reduced_ && (number > 0 || bar.repeat_start))
        write_all('=' + std::to_string(number) + barline_style(before, &bar));
      if (bar.doubtful) out_ += "!! Check this bar: it did not fit its meter.\n";
      write_section(bar, before);
      if (before) write_signatures(bar);
      set_voices([&](int s) { return count_of(bar.staves[s].voices); });
      write_bar(bar);
    }
    write_tandem([&](int s) { return octave_line_end(s); });
    set_voices([](int) { return 1; });
    if (!score_.bars.empty()) {
      const std::string style = barline_style(&score_.bars.back(), nullptr);
      write_all(style == "|!" ? "==" : "=" + style);
    }
    write_all("*-");
    for (const Remark& remark : score_.remarks) out_ += reference_record(remark);
    if (crosses_staves_) out_ += "!!!RDF**kern: > = above\n!!!RDF**kern: < = below\n";
    return std::move(out_);
  }

 private:
  // One line, lowest staff first, unless every field is empty.
  void write_line(std::string_view null, const std::function<std::string(int staff, int field)>& token) {
    std::string line;
    bool any = false;
    for (int s = count_of(staves_) - 1; s >= 0; --s) {
      for (int field = 0; field < staves_[s].fields(); ++field) {
        const std::string text = token(s, field);
        any = any || !text.empty();
        line.append(text.empty() ? null : text).push_back('\t');
      }
    }
    if (!any) return;
    line.back() = '\n';
    out_ += line;
  }

  void write_all(const std::string& token) {
    write_line("", [&](int, int) { return token; });
  }

  void write_tandem(const std::function<std::string(int staff)>& token, bool every_voice = false) {
    write_line("*", [&](int s, int field) { return field < (every_voice ? staves_[s].voices : 1) ? token(s) : ""; });
  }

  void write_header() {
    std::vector<int> part_of;
    for (int p = 0; p < count_of(score_.parts); ++p) part_of.insert(part_of.end(), score_.parts[p].staves, p);
    write_line("", [&](int s, int field) {
      const KernSpines& spines = staves_[s];
      if (spines.chords && field == spines.fields() - 1) return "**mxhm";
      return field == 0 ? "**kern" : field <= spines.verses ? "**text" : "**dynam";
    });
    if (reduced_) return;
    write_line("*", [&](int s, int) { return concat("*part", part_of[s] + 1); });
    write_line("*", [&](int s, int) { return concat("*staff", s + 1); });
    write_tandem([&](int s) {
      const std::string name(trim(plain_text(score_.parts[part_of[s]].name)));
      return name.empty() ? "" : "*I\"" + name;
    });
  }

  void write_section(const Bar& bar, const Bar* before) {
    const int previous = before ? before->ending : 0;
    if (bar.ending == previous) return;
    if (bar.ending == 0) ++section_;
    const std::string name(section_ / 26 + 1, static_cast<char>('A' + section_ % 26));
    write_all(bar.ending == 0 ? concat("*>", name) : concat("*>", name, bar.ending));
  }

  void write_clefs(const Bar& bar, Fraction onset) {
    const auto token = [&](int s) {
      const auto change = std::ranges::find(bar.staves[s].clefs, onset, &Change<Clef>::onset);
      return change == bar.staves[s].clefs.end() ? "" : kern_clef(change->to);
    };
    write_tandem(token, true);
  }

  void write_signatures(const Bar& bar) {
    if (std::ranges::any_of(bar.staves, [](const StaffBar& staff) { return staff.key.has_value(); })) {
      const bool opening = &bar == score_.bars.data();
      write_tandem([&](int s) { return bar.staves[s].key || opening ? kern_key(bar.staves[s].key.value_or(0)) : ""; },
                   true);
    }
    if (!bar.meter) return;
    const Meter meter = *bar.meter;
    const bool implied =
        reduced_ && (meter == Meter{4, 4, Meter::Sign::common} || meter == Meter{2, 2, Meter::Sign::cut});
    if (!implied) write_tandem([&](int) { return concat("*M", meter.beats, '/', meter.unit); }, true);
    write_tandem([&](int) { return std::array{"", "*met(c)", "*met(c|)", ""}[static_cast<std::size_t>(meter.sign)]; },
                 true);
  }

  // One staff to a line: neighbouring merges would run together.
  void set_voices(const std::function<int(int staff)>& wanted) {
    for (int staff = count_of(staves_) - 1; staff >= 0; --staff) {
      const int target = std::max(1, wanted(staff));
      for (int& voices = staves_[staff].voices; voices != target; voices = std::min(voices + 1, target)) {
        write_line("*", [&](int s, int field) {
          if (s != staff || field >= voices || field < std::min(voices, target) - 1) return "";
          return voices < target ? "*^" : "*v";
        });
      }
    }
  }

  std::string octave_line_end(int staff) {
    const int open = std::exchange(octave_lines_[staff], 0);
    return open == 0 ? "" : concat("*X", kKernOctaveLines[open + 2]);
  }

  // The signs that fall after `after` and no later than `time`.
  void write_signs(const Bar& bar, Fraction after, Fraction time) {
    const auto due = [&](Fraction onset) { return onset > after && onset <= time; };
    std::map<int, int> shifts;
    std::map<int, Clef> clefs;
    for (int s = 0; s < count_of(staves_); ++s) {
      for (const auto& change : bar.staves[s].octave_lines) {
        if (due(change.onset)) shifts[s] = change.to;
      }
      for (const auto& change : bar.staves[s].clefs) {
        if (due(change.onset) && change.onset > 0) clefs[s] = change.to;
      }
    }
    const auto write_pedal = [&](Direction::Kind kind, const char* token) {
      write_tandem([&](int s) {
        const auto here = [&](const Direction& d) { return d.kind == kind && due(d.onset); };
        return std::ranges::any_of(bar.staves[s].directions, here) ? token : "";
      });
    };
    write_pedal(Direction::Kind::pedal_up, "*Xped");
    write_tandem([&](int s) { return shifts.contains(s) ? octave_line_end(s) : ""; });
    write_tandem([&](int s) { return clefs.contains(s) ? kern_clef(clefs[s]) : ""; }, true);
    for (const auto [staff, shift] : shifts) octave_lines_[staff] = shift;
    write_tandem([&](int s) { return shifts[s] != 0 ? concat('*', kKernOctaveLines[shifts[s] + 2]) : ""; });
    write_pedal(Direction::Kind::pedal_down, "*ped");
  }

  void write_row(const KernLine::Row& row, std::string_view null) {
    write_line(null, [&](int s, int field) { return row.contains({s, field}) ? row.at({s, field}) : ""; });
  }

  void write_bar(const Bar& bar) {
    Fraction passed = -1;
    for (const auto& [place, line] : kern_table(bar, staves_, reduced_)) {
      if (place.first > passed) write_signs(bar, std::exchange(passed, place.first), place.first);
      for (const KernLine::Row& row : line.switches) write_row(row, "*");
      for (const KernLine::Row& row : line.comments) write_row(row, "!");
      write_row(line.data, ".");
    }
  }

  Score score_;
  bool reduced_;
  std::vector<KernSpines> staves_;
  std::vector<int> octave_lines_;
  bool crosses_staves_ = false;
  int section_ = 0;
  std::string out_;
};

}  // namespace

std::string write_kern(const Score& score, bool reduced) { return KernWriter(score, reduced).write(); }

std::set<std::string> kern_losses(const Score& score) {
  std::set<std::string> losses;
  if (std::ranges::any_of(score.parts, &Part::transposition))
    losses.insert("transposing instruments (pitches are as written)");
  std::set<std::tuple<int, int, Fraction, int>> syllables;
  for_each_event(score, [&](const Event& event, Place place) {
    if (!event.other_marks.empty()) losses.insert("fingerings and rare marks");
    for (const Syllable& syllable : event.lyrics) {
      if (event.is_rest()) losses.insert("lyrics under rests");
      if (!event.is_grace() && !syllables.emplace(place.bar, place.staff, event.onset, syllable.verse).second)
        losses.insert("a second voice's lyrics");
    }
  });
  for (const Bar& bar : score.bars) {
    if (!bar.further_endings.empty()) losses.insert("an ending's further numbers");
    if (std::ranges::count(bar.staves, 2, &StaffBar::repeats) > 0)
      losses.insert("two-bar repeat signs (the notes are written out)");
  }
  return losses;
}

}  // namespace primavista
