#include <map>
#include <utility>

#include "formats/chord_symbols.h"
#include "formats/kern.h"
#include "formats/kern_signatures.h"
#include "formats/kern_spines.h"
#include "formats/kern_text.h"
#include "formats/kern_token.h"
#include "formats/kern_voices.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/slurs.h"
#include "score/walk.h"

namespace primavista {
namespace {

struct Staff {
  std::string part;  // Staves with the same tag form one part.
  std::string name;
  bool has_clef = false;
  bool under_repeat = false;      // Between *rep and *Xrep.
  std::set<Fraction> hooks = {};  // The onsets of this bar's part beams.
};

char declared_sign(std::string_view text, std::string_view meaning) {
  const std::size_t at = text.find(concat(" = ", meaning));
  return at != std::string_view::npos && text.substr(0, at - 1).ends_with("!!!RDF**kern: ") ? text[at - 1] : '\0';
}

class KernReader {
 public:
  KernReader(std::string_view text, Findings* findings)
      : text_(text),
        findings_(findings),
        spines_(text),
        staves_(spines_.staff_count()),
        signs_{declared_sign(text, "above"), declared_sign(text, "below")} {
    bar_.staves.resize(staves_.size());
    next_ = bar_;
  }

  Score read() {
    if (staves_.empty()) throw Error("There is no **kern spine.");
    try {
      while (!text_.empty()) {
        ++position_.line;
        read_line(trim(take_line(text_)));
      }
      // Grace notes after the last barline need a bar to stand in.
      if (now_ == 0 && std::ranges::any_of(bar_.staves, [](const StaffBar& staff) { return !staff.voices.empty(); }))
        now_ = {1, 4};
      close_bar();
    } catch (const Error& error) {
      if (!findings_) position_.bar.clear();
      throw Error(position_.text() + plain_text(error.what()));
    }
    if (!spines_.live.empty()) note("The spines have no closing *- line.");
    if (findings_) findings_->check_bars(measured(score_.bars, bar_positions_));
    make_parts();
    name_lone_hairpins(score_);
    normalize(score_);
    print_accidentals(score_);
    return std::move(score_);
  }

 private:
  void note(std::string_view cause) {
    if (findings_) findings_->add(position_, cause);
  }

  void read_line(std::string_view line) {
    if (line.empty()) return;
    if (findings_ && !is_utf8(line)) note("This is not UTF-8.");
    if (line.starts_with("!!")) return read_global_comment(line);
    Fields fields = split(line, '\t');
    std::ranges::transform(fields, fields.begin(), trim);
    if (line.front() == '!') return read_local_comments(fields);
    if (spines_.live.empty()) {
      if (spines_.have_begun()) throw Error("There is more after the end of the score.");
      if (std::ranges::count(fields, "**kern") == 0) throw Error("Expected a line with **kern.");
      if (!std::ranges::all_of(fields, [](std::string_view f) { return f.starts_with("**"); }))
        throw Error("Each spine must start with its type, such as **kern.");
    } else if (fields.size() != spines_.live.size()) {
      throw Error(concat("There are ", fields.size(), " fields for ", spines_.live.size(), " spines."));
    }
    const auto kind_of = [](std::string_view field) {
      return field.starts_with('*') ? 1 : field.starts_with('=') ? 2 : 0;
    };
    for (std::size_t i = 0; i < spines_.live.size(); ++i) {
      if (spines_.live[i].type != Spine::Type::kern) continue;
      if (kind_of(fields[i]) != kind_of(line))
        throw Error("A line must be all notes, all barlines or all interpretations.");
      if (line.front() == '*' && fields[i].size() > 2) interpret(fields[i], spines_.live[i]);
    }
    if (line.front() == '*') return spines_.follow(fields, score_.left_out);
    line.front() == '=' ? read_barline(fields.front()) : read_data(fields);
  }

  void read_global_comment(std::string_view line) {
    Spine top{Spine::Type::kern};
    if (line.starts_with("!!LO:LB") || line.starts_with("!!linebreak")) {
      break_pending_ = true;
    } else if (line.starts_with("!!LO:PB") || line.starts_with("!!pagebreak")) {
      break_pending_ = page_pending_ = true;
    } else if (line.starts_with("!!LO:")) {
      read_layout(line.substr(1), top);
    } else if (take(line, "!!!OMD:")) {
      read_layout("!LO:TX:t=" + layout_value(line), top);
    } else if (line.starts_with("!!!")) {
      read_reference_record(line, score_);
    } else if (line.starts_with("!! Check this bar")) {
      bar_.doubtful = true;
    } else {
      score_.left_out.insert("comments");
    }
  }

  void read_local_comments(const Fields& fields) {
    if (fields.size() != spines_.live.size()) {
      if (!spines_.have_begun()) throw Error("A local comment stands before the line with **kern.");
      note(concat("There are ", fields.size(), " comments for ", spines_.live.size(), " spines."));
    }
    for (std::size_t i = 0; i < std::min(fields.size(), spines_.live.size()); ++i) {
      if (fields[i] != "!") read_layout(fields[i], spines_.live[i]);
    }
  }

  void read_layout(std::string_view comment, Spine& spine) {
    using enum Direction::Kind;
    const auto parameter = [&](std::string_view name) { return layout_parameter(comment, name); };
    const std::string text = parameter("t").value_or("");
    const std::optional<int> head = index_in(kKernHeads, parameter("head").value_or(""));
    if (comment.starts_with("!LO:TX:") && !parameter("problem")) {
      const bool above = parameter("a") || !(parameter("b") || parameter("c") || spine.type == Spine::Type::dynamics);
      const bool sign = text == "[segno]" || text == "[coda]";
      if (const std::optional<Tempo> tempo = parse_kern_tempo(text); tempo && now_ == 0)
        return void(bar_.tempo = tempo);
      add(spine.staff, !sign ? words : text == "[coda]" ? coda : segno, sign ? "" : text, above);
    } else if (comment.starts_with("!LO:REH:") && !text.empty()) {
      add(spine.staff, rehearsal, text, true);
    } else if (comment.starts_with("!LO:H:")) {
      spine.next_text = text;
    } else if (comment.starts_with("!LO:N:") && head) {
      spine.next_heads[leading_int(parameter("n").value_or("")).value_or(0) % kMostInChord] =
          static_cast<HeadShape>(*head);
    } else {
      score_.left_out.insert(comment.starts_with("!LO:") && !parameter("problem") ? "layout parameters" : "comments");
    }
  }

  void add(int staff, Direction::Kind kind, std::string text = {}, bool above = false) {
    bar_.staves[staff].directions.push_back({now_, kind, std::move(text), above});
  }

  void interpret(std::string_view field, Spine& spine) {
    if (field.starts_with("**") || field.starts_with("*staff")) return;
    // A key or meter may be written before the barline that it follows.
    if (read_kern_signature(field, now_ == 0 ? bar_ : next_, spine.staff)) return;
    Staff& staff = staves_[spine.staff];
    StaffBar& bar = bar_.staves[spine.staff];
    const bool on = !field.starts_with("*X");
    const std::string_view name = field.substr(on ? 1 : 2);
    const std::map<std::string_view, bool*> switches = {{"cue", &spine.cue},
                                                        {"tuplet", &spine.tuplets_shown},
                                                        {"tremolo", &spine.tremolo},
                                                        {"rep", &staff.under_repeat}};
    if (switches.contains(name)) {
      *switches.at(name) = on;
    } else if (const std::optional<int> shift = name.empty() ? std::nullopt : index_in(kKernOctaveLines, name)) {
      bar.octave_lines.push_back({now_, on ? *shift - 2 : 0});
    } else if (name == "ped") {
      add(spine.staff, on ? Direction::Kind::pedal_down : Direction::Kind::pedal_up);
    } else if (take(field, "*clef")) {
      bar.clefs.push_back({now_, parse_kern_clef(field)});
      staff.has_clef = true;
    } else if (field.starts_with("*part")) {
      staff.part = field;
    } else if (take(field, "*I\"")) {
      staff.name = trim(plain_text(field));
    } else if (take(field, "*head:")) {
      spine.head = static_cast<HeadShape>(index_in(kKernHeads, field).value_or(0));
    } else if (take(field, "*rscale:")) {
      spine.scale = field == "2" ? 2 : field == "1/2" ? Fraction(1, 2) : 1;
    } else if (field.starts_with("*>") && !contains(field, "[")) {
      // By convention a section whose label ends in a digit is that ending.
      ending_ = field.back() >= '1' && field.back() <= '9' ? field.back() - '0' : 0;
    } else {
      score_.left_out.insert(field.starts_with("*>")   ? "expansion lists"
                             : field.starts_with("*I") ? "instrument codes"
                             : contains(field, ":") && field.find(':') < 4
                                 ? "key names"
                                 : plain_text(field.substr(0, field.find_first_of("0123456789:(["))));
    }
  }

  void read_barline(std::string_view field) {
    const bool closed = close_bar();
    if (const auto number = leading_int(field.substr(std::min(field.find_first_not_of('='), field.size())));
        number >= 0)
      next_number_ = *number;
    position_.bar = std::to_string(next_number_);
    const bool repeat_end = contains(field, ":|") || contains(field, ":!");
    const bool repeat_start = contains(field, "|:") || contains(field, "!:");
    bar_.repeat_start = bar_.repeat_start || repeat_start;
    if (contains(field, ";")) score_.left_out.insert("fermatas on barlines");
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
    for (Spine& spine : spines_.live) {
      if (spine.busy_until > now_) note("A note lasts beyond the barline.");
      spine.busy_until = std::max(Fraction(), spine.busy_until - now_);
      spine.open_beams = {};
    }
    if (bar_.meter) meter_ = *bar_.meter;
    for (std::size_t s = 0; s < staves_.size(); ++s) {
      StaffBar& staff = bar_.staves[s];
      for (Voice& voice : staff.voices) {
        settle_kern_voice(voice, staves_[s].hooks);
        if (voice.size() == 1 && voice[0].is_rest() && voice[0].length == now_ && now_ == meter_.length()) {
          voice[0].bar_rest = true;
          voice[0].value = {0};
        }
      }
      staves_[s].hooks.clear();
      if (staff.repeats > 0 && (score_.bars.empty() || !has_same_notes(staff, score_.bars.back().staves[s])))
        staff.repeats = 0;
    }
    score_.bars.push_back(std::exchange(bar_, std::exchange(next_, {})));
    check_bar_count(score_.bars.size() * staves_.size());
    next_.staves.resize(staves_.size());
    now_ = 0;
    return true;
  }

  void start_bar() {
    bar_.new_system = std::exchange(break_pending_, false) || bar_.new_system;
    bar_.new_page = std::exchange(page_pending_, false) || bar_.new_page;
    bar_.ending = ending_;
    for (std::size_t s = 0; s < staves_.size(); ++s) bar_.staves[s].repeats = staves_[s].under_repeat;
    if (bar_positions_.size() > score_.bars.size()) return;
    position_.bar = std::to_string(next_number_++);
    bar_positions_.push_back(position_);
  }

  void read_data(const Fields& fields) {
    if (now_ == 0) start_bar();
    std::vector<Spine>& spines = spines_.live;
    const auto is_kern = [](const Spine& spine) { return spine.type == Spine::Type::kern; };
    // Where every spine is printed at another scale, that is the music.
    const auto first = std::ranges::find_if(spines, is_kern);
    Fraction scale = first == spines.end() ? 1 : first->scale;
    if (std::ranges::any_of(spines, [&](const Spine& spine) { return is_kern(spine) && spine.scale != scale; })) {
      score_.left_out.insert("*rscale");
      scale = 1;
    }
    std::array<int, kMostStaves> voices = {};  // By staff: the spines passed so far.
    bool timed = false, grace = false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      Spine& spine = spines[i];
      const int voice = is_kern(spine) ? voices[spine.staff]++ : 0;
      if (fields[i] == "." || fields[i].empty()) continue;
      if (spine.type == Spine::Type::dynamics) read_dynamics(fields[i], spine.staff);
      if (spine.type == Spine::Type::lyrics) read_syllable(fields[i], spine);
      if (spine.type == Spine::Type::chords) read_chord_symbol(fields[i], spine);
      if (!is_kern(spine)) continue;
      if (const std::optional<Fraction> length = read_token(fields[i], spine, voice, scale))
        (*length == 0 ? grace : timed) = true;
    }
    const bool idle =
        std::ranges::any_of(spines, [&](const Spine& spine) { return is_kern(spine) && spine.busy_until <= now_; });
    if (timed && idle) note("A spine has nothing where its last note has ended.");
    if (!timed || (grace && idle)) return;
    std::optional<Fraction> next;
    for (const Spine& spine : spines) {
      if (spine.busy_until > now_) next = std::min(next.value_or(spine.busy_until), spine.busy_until);
    }
    now_ = next.value_or(now_);
  }

  // A chord of mixed values becomes one event for each. The signs of the whole token go to `whole`.
  std::vector<Event> read_chord(std::string_view token, Spine& spine, KernNote& whole) {
    std::vector<Event> events;
    int count = 0;
    for (const std::string_view piece : split(token, ' ')) {
      if (findings_) check_kern_token(piece, position_, *findings_);
      for (const char sign : unread_kern_signs(piece, signs_))
        score_.left_out.insert(concat("the sign ", plain_text({&sign, 1})));
      std::optional<KernNote> note = parse_kern_note(piece, signs_);
      if (!note) continue;
      if (!note->has_value && piece.starts_with('r') && now_ == 0) {
        note->event.value = value_for(bar_.meter.value_or(meter_).length());
      } else if (!note->has_value && events.empty() && !note->event.is_grace()) {
        throw Error(concat("\"", token, "\" has no duration."));
      }
      if (++count > kMostInChord) throw Error(concat("A chord has more than ", kMostInChord, " notes."));
      const auto own = spine.next_heads.find(spine.next_heads.contains(count) ? count : 0);
      for (Note& head : note->event.notes) head.head = own == spine.next_heads.end() ? spine.head : own->second;
      const auto same = std::ranges::find_if(events, [&](const Event& event) {
        return !note->has_value || event.is_grace() || event.value.length() == note->event.value.length();
      });
      if (same == events.end()) {
        events.push_back(std::move(note->event));
      } else {
        same->notes.insert(same->notes.end(), note->event.notes.begin(), note->event.notes.end());
        same->marks |= note->event.marks;
        same->hidden = same->hidden && note->event.hidden;
        if (same->stem == Stem::automatic) same->stem = note->event.stem;
        if (note->event.tremolo_strokes > 0)
          std::tie(same->value, same->tremolo_strokes) = std::tie(note->event.value, note->event.tremolo_strokes);
      }
      if (note->beam_change != 0) whole.beam_change = note->beam_change;
      whole.hooked = whole.hooked || note->hooked;
      whole.slur_starts += note->slur_starts;
      whole.slur_stops += note->slur_stops;
    }
    spine.next_heads.clear();
    return events;
  }

  // Returns the time that the token takes.
  std::optional<Fraction> read_token(std::string_view token, Spine& spine, int voice, Fraction scale) {
    KernNote whole;
    std::vector<Event> events = read_chord(token, spine, whole);
    if (events.empty()) return std::nullopt;
    if (!std::exchange(staves_[spine.staff].has_clef, true)) note("A spine has no clef before its first note.");
    // A slur that opens and closes on one note is none.
    const int stops = std::min(whole.slur_stops, slurs_.open_on(spine.staff));
    slurs_.add(events.front(), spine.staff, voice, whole.slur_starts - (whole.slur_stops - stops), stops);
    int& beams = spine.open_beams[events.front().is_grace()];
    events.front().beams_to_next = beams = std::clamp(beams + whole.beam_change, 0, kShortestValue);
    if (whole.hooked) staves_[spine.staff].hooks.insert(now_);
    for (Event& event : events) {
      if (scale != 1)
        event.value.halvings = std::clamp(event.value.halvings + (scale > 1 ? -1 : 1), kLongestValue, kShortestValue);
      event.onset = now_;
      event.length = event.is_grace() ? Fraction() : event.value.length();
      event.cue = spine.cue && !event.is_grace();
      event.tuplet_shown = spine.tuplets_shown;
      if (spine.tremolo && event.tremolo_strokes == 0) event.tremolo_strokes = kUnderTremolo;
    }
    const Fraction length = events.front().length;
    if (length > 0 && spine.busy_until > now_ && !spine.is_new) {
      throw Error(concat("\"", token, "\" starts before the previous note of its spine has ended."));
    }
    if (length > 0) std::tie(spine.busy_until, spine.is_new) = std::pair(now_ + length, false);
    std::vector<Voice>& voices = bar_.staves[spine.staff].voices;
    for (Event& event : events) {
      if (!event.is_rest() || !(event.hidden || event.is_grace())) {
        add_event(bar_.staves[spine.staff], std::move(event), voice);
      } else if (voice < count_of(voices) && !voices[voice].empty() && !event.is_grace()) {
        voices[voice].back().beams_to_next = std::min(voices[voice].back().beams_to_next, beams);
      }
    }
    check_voice_count(count_of(voices));
    return length;
  }

  void read_dynamics(std::string_view token, int staff) {
    using enum Direction::Kind;
    for (const std::string_view piece : split(token, ' ')) {
      const std::string_view letters = piece.substr(0, piece.find_first_not_of("pmfsrz"));
      if (piece.find_first_of("[]") == 0) add(staff, hairpin_end);
      if (!letters.empty()) add(staff, dynamic, std::string(letters));
      if (piece.find_first_of("<>") == 0) add(staff, piece[0] == '<' ? crescendo : diminuendo);
      if (piece.find_first_of("[]", 1) != std::string_view::npos && piece.find_first_of("[]") != 0)
        add(staff, hairpin_end);
    }
  }

  void read_chord_symbol(std::string_view token, Spine& spine) {
    const std::optional<ChordSymbol> printed = parse_chord_symbol(std::exchange(spine.next_text, {}));
    const std::optional<std::string> chord = printed ? printed->text() : parse_mxhm(token);
    add(spine.staff, chord ? Direction::Kind::chord_symbol : Direction::Kind::words, chord.value_or(plain_text(token)),
        true);
  }

  void read_syllable(std::string_view token, const Spine& spine) {
    for (Voice& voice : bar_.staves[spine.staff].voices) {
      if (voice.empty() || voice.back().onset != now_ || voice.back().is_rest()) continue;
      voice.back().lyrics.push_back(parse_kern_syllable(token, spine.verse));
      return;
    }
    score_.left_out.insert("syllables that have no note");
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

  std::string_view text_;
  Findings* findings_;
  Spines spines_;
  std::vector<Staff> staves_;
  KernStaffSigns signs_;
  Score score_;
  Bar bar_, next_;
  Meter meter_;
  Fraction now_;
  SlurPairer slurs_;
  Position position_;
  std::vector<Position> bar_positions_;
  std::int64_t next_number_ = 1;
  int ending_ = 0;
  bool break_pending_ = false;
  bool page_pending_ = false;
};

}  // namespace

Score read_kern(std::string_view text, Findings* findings) { return KernReader(text, findings).read(); }

}  // namespace primavista
