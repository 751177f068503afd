#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "formats/kern.h"
#include "formats/kern_token.h"
#include "score/accidentals.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

// Text may not break a line or a field.
std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return text;
}

std::string clef_text(const Clef& clef) {
  if (clef.sign == 'X') return "*clefX";
  return concat("*clef", clef.sign, std::string(std::abs(clef.octave), clef.octave < 0 ? 'v' : '^'), clef.line);
}

std::string key_text(int key) {
  return concat("*k[", std::string_view(key > 0 ? "f#c#g#d#a#e#b#" : "b-e-a-d-g-c-f-").substr(0, 2UL * std::abs(key)),
                "]");
}

std::string barline_style(const Bar* before, const Bar* after) {
  const bool end = before && before->repeat_end, start = after && after->repeat_start;
  if (end || start) return end && start ? ":|!|:" : end ? ":|!" : "!|:";
  return before ? std::array{"", "||", "|!", ".", "-"}[static_cast<std::size_t>(before->barline)] : "-";
}

std::string syllable_text(const Syllable& syllable) {
  const bool reserved = syllable.text == "." || syllable.text.find_first_of("*!=\\") == 0;
  return concat(syllable.hyphen_before ? "-" : "", reserved ? "\\" : "", on_one_line(syllable.text),
                syllable.hyphen_after ? "-" : "");
}

std::string dynamics_text(const Direction& direction, bool& growing) {
  using enum Direction::Kind;
  if (direction.kind == dynamic && direction.text.find_first_not_of("pmfsrz") == std::string::npos)
    return direction.text;
  if (direction.kind == hairpin_end) return growing ? "[" : "]";
  if (direction.kind != crescendo && direction.kind != diminuendo) return "";
  growing = direction.kind == crescendo;
  return growing ? "<" : ">";
}

class KernWriter {
 public:
  explicit KernWriter(Score score) : score_(std::move(score)), staves_(score_.staff_count()) {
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
          bool growing = false;
          staves_[s].dynamics = staves_[s].dynamics || !dynamics_text(direction, growing).empty();
        }
      }
    }
  }

  std::string write() {
    if (!score_.composer.empty()) out_ += concat("!!!COM: ", on_one_line(score_.composer), '\n');
    if (!score_.title.empty()) out_ += concat("!!!OTL: ", on_one_line(score_.title), '\n');
    write_header();
    Meter meter;
    int number = 1;
    for (int i = 0; i < count_of(score_.bars); ++i) {
      const Bar& bar = score_.bars[i];
      const Bar* before = i > 0 ? &score_.bars[i - 1] : nullptr;
      meter = bar.meter.value_or(meter);
      const bool pickup = i == 0 && bar.length < meter.length() && score_.bars.size() > 1;
      set_voices([&](int s) { return std::min(staves_[s].voices, count_of(bar.staves[s].voices)); });
      write_clefs(bar, 0);
      if (!before) write_signatures(bar);
      if (bar.new_system || bar.new_page) out_ += bar.new_page ? "!!LO:PB:g=original\n" : "!!LO:LB:g=original\n";
      if (!pickup || bar.repeat_start) write_all(concat('=', pickup ? 0 : number++, barline_style(before, &bar)));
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
    if (crosses_staves_) out_ += "!!!RDF**kern: > = above\n!!!RDF**kern: < = below\n";
    return std::move(out_);
  }

 private:
  struct Staff {
    int voices = 1;
    int verses = 0;
    bool dynamics = false;
    bool growing = false;
    int octave_line = 0;

    // Fields count voices first, then verses, then dynamics.
    int fields() const { return voices + verses + dynamics; }
  };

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
      return field == 0 ? "**kern" : field <= staves_[s].verses ? "**text" : "**dynam";
    });
    write_line("*", [&](int s, int) { return concat("*part", part_of[s] + 1); });
    write_line("*", [&](int s, int) { return concat("*staff", s + 1); });
    write_tandem([&](int s) {
      const std::string& name = score_.parts[part_of[s]].name;
      return name.empty() ? "" : "*I\"" + on_one_line(name);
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
      return change == bar.staves[s].clefs.end() ? "" : clef_text(change->to);
    };
    write_tandem(token, true);
  }

  void write_signatures(const Bar& bar) {
    write_tandem([&](int s) { return bar.staves[s].key ? key_text(bar.staves[s].key.value_or(0)) : ""; }, true);
    if (!bar.meter) return;
    const Meter meter = *bar.meter;
    write_tandem([&](int) { return concat("*M", meter.beats, '/', meter.unit); }, true);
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
    const int open = std::exchange(staves_[staff].octave_line, 0);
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
    write_tandem([&](int s) { return clefs.contains(s) ? clef_text(clefs[s]) : ""; }, true);
    for (const auto [staff, shift] : shifts) staves_[staff].octave_line = shift;
    write_tandem([&](int s) { return shifts[s] != 0 ? concat('*', kKernOctaveLines[shifts[s] + 2]) : ""; });
    write_pedal(Direction::Kind::pedal_down, "*ped");
  }

  // A line is an onset, and for grace notes how many lines ahead of it they stand (negative).
  using Line = std::pair<Fraction, int>;
  using Table = std::map<Line, std::map<std::pair<int, int>, std::string>>;

  void enter_voice(Table& table, const Voice& voice, int staff, int field, Fraction bar_length) const {
    Fraction now;
    const auto rest_until = [&](Fraction time) {
      if (time <= now) return;
      for (const NoteValue& rest : rests_for(time - now)) {
        table[{now, 0}][{staff, field}] = kern_duration(rest.length()) + "ryy";
        now += rest.length();
      }
    };
    for (int i = 0; i < count_of(voice); ++i) {
      const Event& event = voice[i];
      rest_until(event.onset);
      int ahead = 0;
      while (i + ahead < count_of(voice) && voice[i + ahead].is_grace() && voice[i + ahead].onset == event.onset)
        ++ahead;
      auto& line = table[{event.onset, -ahead}];
      line[{staff, field}] = kern_token(voice, i);
      for (const Syllable& syllable : event.lyrics) {
        line[{staff, staves_[staff].voices + syllable.verse - 1}] = syllable_text(syllable);
      }
      now = event.end();
    }
    rest_until(bar_length);
  }

  void write_bar(const Bar& bar) {
    Table table;
    for (int s = 0; s < count_of(staves_); ++s) {
      const std::vector<Voice>& voices = bar.staves[s].voices;
      for (int v = 0; v < staves_[s].voices; ++v)
        enter_voice(table, voices.empty() ? Voice() : voices[v], s, v, bar.length);
    }
    for (int s = 0; s < count_of(staves_) && !table.empty(); ++s) {
      for (const Direction& direction : bar.staves[s].directions) {
        const std::string text = dynamics_text(direction, staves_[s].growing);
        if (text.empty()) continue;
        const auto line = table.upper_bound({direction.onset, 0});
        std::string& token = (line == table.begin() ? line : std::prev(line))->second[{s, staves_[s].fields() - 1}];
        token += token.empty() ? text : " " + text;
      }
    }
    Fraction passed = -1;
    for (auto& entry : table) {
      const Fraction onset = entry.first.first;
      if (onset > passed) write_signs(bar, std::exchange(passed, onset), onset);
      write_line(".", [&](int s, int field) { return entry.second[{s, field}]; });
    }
    write_signs(bar, passed, bar.length);
  }

  Score score_;
  std::vector<Staff> staves_;
  bool crosses_staves_ = false;
  int section_ = 0;
  std::string out_;
};

}  // namespace

std::string write_kern(const Score& score) { return KernWriter(score).write(); }

std::set<std::string> kern_losses(const Score& score) {
  std::set<std::string> losses;
  for_each_event(score, [&](const Event& event, Place) {
    if (event.tremolo_strokes > 0) losses.insert("tremolos");
    if (event.cue) losses.insert("cue size");
  });
  for (const Bar& bar : score.bars) {
    for (const StaffBar& staff : bar.staves) {
      for (const Direction& direction : staff.directions) {
        using enum Direction::Kind;
        bool growing = false;
        if (direction.kind == segno || direction.kind == coda) losses.insert("segno and coda signs");
        if (direction.kind == words || (direction.kind == dynamic && dynamics_text(direction, growing).empty()))
          losses.insert("words");
      }
    }
  }
  return losses;
}

}  // namespace primavista
