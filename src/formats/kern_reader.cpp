#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "formats/kern.h"
#include "formats/kern_token.h"
#include "formats/limits.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "score/slurs.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Fields = std::vector<std::string_view>;

struct Spine {
  enum class Type : std::uint8_t { kern, dynamics, lyrics, other };
  Type type = Type::other;
  int staff = 0;  // A spine of dynamics or lyrics belongs to the staff on its left.
  int verse = 0;
  Fraction busy_until = {};
  std::array<int, 2> open_beams = {};  // Of full-size notes, and of grace notes.
};

struct Staff {
  std::string part;  // Staves with the same tag form one part.
  std::string name;
  bool cue = false;
  bool tuplets_shown = true;
};

std::string_view record(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return trim(text.substr(0, text.find_first_of("\r\n")));
}

char declared_sign(std::string_view text, std::string_view meaning) {
  const std::size_t at = text.find(concat(" = ", meaning));
  return at != std::string_view::npos && text.substr(0, at - 1).ends_with("!!!RDF**kern: ") ? text[at - 1] : '\0';
}

class KernReader {
 public:
  Score read(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    score_.title = record(text, "!!!OTL:");
    score_.composer = record(text, "!!!COM:");
    signs_ = {declared_sign(text, "above"), declared_sign(text, "below")};
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
      try {
        read_line(trim(line));
      } catch (const Error& error) {
        throw Error(concat("line ", number, ": ", error.what()));
      }
    }
    if (staves_.empty()) throw Error("There is no **kern spine.");
    close_bar();
    make_parts();
    normalize(score_);
    print_accidentals(score_);
    return std::move(score_);
  }

 private:
  void read_line(std::string_view line) {
    if (line.starts_with("!!LO:LB") || line.starts_with("!!linebreak")) break_pending_ = true;
    if (line.starts_with("!!LO:PB") || line.starts_with("!!pagebreak")) break_pending_ = page_pending_ = true;
    if (line.empty() || line.front() == '!') return;
    const Fields fields = split(line, '\t');
    if (spines_.empty()) return open_spines(fields);
    if (fields.size() != spines_.size()) {
      throw Error(concat("There are ", fields.size(), " fields for ", spines_.size(), " spines."));
    }
    if (line.front() == '*') return read_interpretations(fields);
    if (line.front() == '=') return read_barline(fields.front());
    read_data(fields);
  }

  void open_spines(const Fields& fields) {
    if (!staves_.empty()) throw Error("There is more after the end of the score.");
    const int count = static_cast<int>(std::ranges::count(fields, "**kern"));
    if (count == 0) throw Error("Expected a line with **kern.");
    check_staff_count(count);
    int staff = count, verse = 0;
    for (const std::string_view field : fields) {
      using enum Spine::Type;
      const bool sung = field == "**text" || field == "**silbe";
      const Spine::Type type = field == "**kern" ? kern : field == "**dynam" ? dynamics : sung ? lyrics : other;
      if (type == other) score_.left_out.emplace(field);
      staff -= type == kern;
      verse = type == kern ? 0 : verse + sung;
      spines_.push_back({type, std::min(staff, count - 1), verse});
    }
    staves_.resize(count);
    bar_.staves.resize(count);
  }

  void read_interpretations(const Fields& fields) {
    std::vector<Spine> next;
    std::vector<std::size_t> exchanged;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const std::string_view field = fields[i];
      if (field == "*-") continue;
      if (field == "*+") throw Error("Spines that are added part way (*+) are not supported.");
      if (field == "*v" && i > 0 && fields[i - 1] == "*v") {
        next.back().busy_until = std::max(next.back().busy_until, spines_[i].busy_until);
        continue;
      }
      if (field == "*x") exchanged.push_back(next.size());
      next.push_back(spines_[i]);
      if (field == "*^") {
        next.push_back(spines_[i]);
        next.back().open_beams = {};
      }
      if (spines_[i].type == Spine::Type::kern) interpret(field, spines_[i].staff);
    }
    if (exchanged.size() == 2) std::swap(next[exchanged[0]], next[exchanged[1]]);
    check_staff_count(count_of(next) / 8);
    spines_ = std::move(next);
  }

  // A key or meter may be written before the barline that it follows.
  Bar& bar_for_signatures() {
    next_.staves.resize(staves_.size());
    return now_ == 0 ? bar_ : next_;
  }

  void interpret(std::string_view field, int index) {
    Staff& staff = staves_[index];
    StaffBar& bar = bar_.staves[index];
    if (field.starts_with("*clef") && field.size() > 5) {
      const std::size_t digit = field.find_first_of("12345");
      const char sign = contains("GFC", field.substr(5, 1)) ? field[5] : 'X';
      const int line = digit != std::string_view::npos ? field[digit] - '0' : sign == 'G' ? 2 : sign == 'F' ? 4 : 3;
      bar.clefs.push_back({now_, {sign, line, contains(field, "^") - contains(field, "v")}});
    } else if (field.starts_with("*k[")) {
      const auto key = std::ranges::count(field, '#') - std::ranges::count(field, '-');
      bar_for_signatures().staves[index].key = std::clamp(static_cast<int>(key), -7, 7);
    } else if (field.starts_with("*M") && contains(field, "/") && leading_int(field.substr(2))) {
      std::optional<Meter>& meter = bar_for_signatures().meter;
      meter = checked_meter(leading_int(field.substr(2)).value_or(0),
                            leading_int(field.substr(field.find('/') + 1)).value_or(0), meter.value_or(Meter()).sign);
    } else if (field == "*met(c)" || field == "*met(c|)" || field == "*met()") {
      using enum Meter::Sign;
      const Meter::Sign sign = field == "*met()" ? hidden : field == "*met(c)" ? common : cut;
      std::optional<Meter>& meter = bar_for_signatures().meter;
      if (!meter) meter = sign == cut ? Meter{2, 2} : Meter{4, 4};
      meter->sign = sign;
    } else if (field.starts_with("*part")) {
      staff.part = field;
    } else if (field.starts_with("*I\"")) {
      staff.name = field.substr(3);
    } else if (field == "*cue" || field == "*Xcue") {
      staff.cue = field == "*cue";
    } else if (field == "*tuplet" || field == "*Xtuplet") {
      staff.tuplets_shown = field == "*tuplet";
    } else if (field == "*ped" || field == "*Xped") {
      bar.directions.push_back({now_, field == "*ped" ? Direction::Kind::pedal_down : Direction::Kind::pedal_up});
    } else if (field.starts_with("*>") && !contains(field, "[")) {
      // By convention a section whose label ends in a digit is that ending.
      ending_ = field.back() >= '1' && field.back() <= '9' ? field.back() - '0' : 0;
    } else if (field.size() > 2) {
      for (int shift = -2; shift <= 2; ++shift) {
        if (field.substr(1) == kKernOctaveLines[shift + 2]) bar.octave_lines.push_back({now_, shift});
        if (field[1] == 'X' && field.substr(2) == kKernOctaveLines[shift + 2]) bar.octave_lines.push_back({now_, 0});
      }
    }
  }

  void read_barline(std::string_view field) {
    const bool closed = close_bar();
    const bool repeat_end = contains(field, ":|") || contains(field, ":!");
    const bool repeat_start = contains(field, "|:") || contains(field, "!:");
    bar_.repeat_start = bar_.repeat_start || repeat_start;
    if (score_.bars.empty()) return;
    Bar& last = score_.bars.back();
    last.repeat_end = last.repeat_end || repeat_end;
    if (repeat_start || repeat_end) return;
    if (field.starts_with("==") || contains(field, "|!")) {
      last.barline = Barline::final;
    } else if (contains(field, "||")) {
      last.barline = Barline::double_thin;
    } else if (closed && (contains(field, "-") || contains(field, "."))) {
      last.barline = contains(field, "-") ? Barline::none : Barline::dashed;
    }
  }

  bool close_bar() {
    if (now_ == 0) return false;
    bar_.length = now_;
    for (Spine& spine : spines_) {
      spine.busy_until = std::max(Fraction(), spine.busy_until - now_);
      spine.open_beams = {};
    }
    if (bar_.meter) meter_ = *bar_.meter;
    for (StaffBar& staff : bar_.staves) {
      for (Voice& voice : staff.voices) {
        if (voice.size() == 1 && voice[0].is_rest() && voice[0].length == now_ && now_ == meter_.length()) {
          voice[0].bar_rest = true;
          voice[0].value = {0};
        }
      }
    }
    score_.bars.push_back(std::exchange(bar_, std::exchange(next_, {})));
    bar_.staves.resize(staves_.size());
    now_ = 0;
    return true;
  }

  void read_data(const Fields& fields) {
    if (now_ == 0) {
      bar_.new_system = std::exchange(break_pending_, false) || bar_.new_system;
      bar_.new_page = std::exchange(page_pending_, false) || bar_.new_page;
      bar_.ending = ending_;
    }
    std::map<int, int> voices;  // By staff: the spines passed so far.
    bool timed = false, grace = false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      Spine& spine = spines_[i];
      const int voice = spine.type == Spine::Type::kern ? voices[spine.staff]++ : 0;
      if (fields[i] == ".") continue;
      if (spine.type == Spine::Type::dynamics) read_dynamics(fields[i], spine.staff);
      if (spine.type == Spine::Type::lyrics) read_syllable(fields[i], spine);
      if (spine.type != Spine::Type::kern) continue;
      if (const std::optional<Fraction> length = read_token(fields[i], spine, voice)) {
        (*length == 0 ? grace : timed) = true;
      }
    }
    if (!timed || (grace && std::ranges::any_of(spines_, [&](const Spine& spine) {
                     return spine.type == Spine::Type::kern && spine.busy_until <= now_;
                   }))) {
      return;
    }
    std::optional<Fraction> next;
    for (const Spine& spine : spines_) {
      if (spine.busy_until > now_) next = std::min(next.value_or(spine.busy_until), spine.busy_until);
    }
    now_ = next.value_or(now_);
  }

  // Returns the time that the token takes.
  std::optional<Fraction> read_token(std::string_view token, Spine& spine, int voice) {
    std::vector<Event> events;  // A chord of mixed values becomes one event for each.
    int beam_change = 0;
    for (const std::string_view piece : split(token, ' ')) {
      std::optional<KernNote> note = parse_kern_note(piece, signs_);
      if (!note) continue;
      if (!note->has_value && events.empty() && !note->event.is_grace()) {
        throw Error(concat("\"", token, "\" has no duration."));
      }
      const auto same = std::ranges::find_if(events, [&](const Event& event) {
        return !note->has_value || event.is_grace() || event.value == note->event.value;
      });
      if (same == events.end()) {
        events.push_back(std::move(note->event));
      } else {
        same->notes.insert(same->notes.end(), note->event.notes.begin(), note->event.notes.end());
        same->marks |= note->event.marks;
        same->hidden = same->hidden && note->event.hidden;
        if (same->stem == Stem::automatic) same->stem = note->event.stem;
      }
      if (note->beam_change != 0) beam_change = note->beam_change;
      slurs_.add(events.front(), spine.staff, voice, note->slur_starts, note->slur_stops);
    }
    if (events.empty()) return std::nullopt;
    int& beams = spine.open_beams[events.front().is_grace()];
    events.front().beams_to_next = beams = std::max(0, beams + beam_change);
    const Fraction length = events.front().is_grace() ? Fraction() : events.front().value.length();
    if (length > 0 && spine.busy_until > now_) {
      throw Error(concat("\"", token, "\" starts before the previous note of its spine has ended."));
    }
    if (length > 0) spine.busy_until = now_ + length;
    for (Event& event : events) {
      event.onset = now_;
      event.length = event.is_grace() ? Fraction() : event.value.length();
      event.cue = staves_[spine.staff].cue && !event.is_grace();
      event.tuplet_shown = staves_[spine.staff].tuplets_shown;
      if (event.is_rest() && (event.hidden || event.is_grace())) continue;
      add_event(bar_.staves[spine.staff], std::move(event), voice);
    }
    return length;
  }

  void read_dynamics(std::string_view token, int staff) {
    using enum Direction::Kind;
    std::vector<Direction>& directions = bar_.staves[staff].directions;
    for (const std::string_view piece : split(token, ' ')) {
      const std::string_view letters = piece.substr(0, piece.find_first_not_of("pmfsrz"));
      if (piece.find_first_of("[]") == 0) directions.push_back({now_, hairpin_end});
      if (!letters.empty()) directions.push_back({now_, dynamic, std::string(letters)});
      if (piece.find_first_of("<>") == 0) directions.push_back({now_, piece[0] == '<' ? crescendo : diminuendo});
    }
  }

  void read_syllable(std::string_view token, const Spine& spine) {
    Syllable syllable{{}, spine.verse, token.size() > 1 && token.starts_with('-'), false};
    token.remove_prefix(syllable.hyphen_before);
    syllable.hyphen_after = token.size() > 1 && token.ends_with('-');
    token.remove_suffix(syllable.hyphen_after);
    syllable.text = token.substr(token.starts_with('\\'));
    for (Voice& voice : bar_.staves[spine.staff].voices) {
      if (voice.empty() || voice.back().onset != now_ || voice.back().is_rest()) continue;
      voice.back().lyrics.push_back(std::move(syllable));
      return;
    }
  }

  void make_parts() {
    // Two staves with no tags to tell them apart are a keyboard's.
    const bool keyboard = staves_.size() == 2 &&
                          (staves_[0].name.empty() || staves_[1].name.empty() || staves_[0].name == staves_[1].name);
    for (std::size_t i = 0; i < staves_.size(); ++i) {
      if (i > 0 && staves_[i].part == staves_[i - 1].part && (keyboard || !staves_[i].part.empty())) {
        ++score_.parts.back().staves;
      } else {
        score_.parts.emplace_back();
      }
      if (!staves_[i].name.empty()) score_.parts.back().name = staves_[i].name;
    }
  }

  Score score_;
  std::vector<Spine> spines_;
  std::vector<Staff> staves_;
  KernStaffSigns signs_;
  Bar bar_, next_;
  Meter meter_;
  Fraction now_;
  SlurPairer slurs_;
  int ending_ = 0;
  bool break_pending_ = false;
  bool page_pending_ = false;
};

}  // namespace

Score read_kern(std::string_view text) { return KernReader().read(text); }

}  // namespace primavista
