#include <algorithm>
#include <map>

#include "formats/limits.h"
#include "formats/musicxml.h"
#include "formats/musicxml_elements.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

using namespace musicxml;

// Turns places in the text into lines. Asked in the order of the text, it counts each line once.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  int line_at(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp<std::size_t>(offset, counted_, text_.size());
    line_ += static_cast<int>(std::ranges::count(text_.substr(counted_, end - counted_), '\n'));
    counted_ = end;
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

// What the parts of a file share.
struct Reading {
  Score score;
  LineCounter lines;
  Findings* findings;
  int slurs = 0;
  std::size_t repeated_notes = 0;
};

// Reads one <part> into its staves of the score.
class PartReader {
 public:
  PartReader(Reading& reading, Part& part, int first_staff)
      : reading_(reading),
        score_(reading.score),
        part_(part),
        first_staff_(first_staff),
        staves_(part.staves),
        repeats_(staves_) {}

  void read(Node part) {
    int index = 0;
    std::vector<Measured> bars;
    for (const Node measure : part.children("measure")) {
      if (index == count_of(score_.bars)) score_.bars.emplace_back().staves.resize(score_.staff_count());
      bar_ = &score_.bars[index++];
      const auto position = [&](Node node) {
        return Position{reading_.lines.line_at(node.offset_debug()), plain_text(attribute_of(measure, "number"))};
      };
      try {
        check_bar_count(score_.bars.size() * bar_->staves.size());
        read_measure(measure);
      } catch (const Error& error) {
        throw Error(position(element_).text() + error.what());
      }
      if (!reading_.findings) continue;
      bars.emplace_back(*bar_, position(measure)).length = length_ > 0 ? length_ : meter_.length();
    }
    if (reading_.findings) reading_.findings->check_bars(bars);
  }

 private:
  struct Pending {
    Event event;
    std::string_view voice;
    int staff = 0;  // Of the first note; the others' shifts count from here.
  };

  void read_measure(Node measure) {
    now_ = length_ = 0;
    element_ = measure;
    pending_.clear();
    bool ending_stops = false;
    for (const Node node : measure.children()) {
      const std::string_view name = node.name();
      element_ = node;
      if (name == "note") read_note(node);
      if (name == "backup") now_ = std::max(Fraction(), now_ - duration_of(node));
      if (name == "forward") now_ += duration_of(node);
      if (name == "attributes") read_attributes(node);
      if (name == "direction") read_direction(node);
      if (name == "harmony") read_chord_symbol(node);
      if (name == "sound") set_tempo(read_tempo({}, node));
      if (name == "barline") ending_stops = read_barline(node) || ending_stops;
      if (name == "print") {
        bar_->new_page = bar_->new_page || node.attribute("new-page").as_bool();
        bar_->new_system = bar_->new_system || bar_->new_page || node.attribute("new-system").as_bool();
      }
      length_ = std::max(length_, now_);
    }
    if (!ending_.empty()) {
      bar_->ending = *ending_.begin();
      bar_->further_endings.assign(std::next(ending_.begin()), ending_.end());
    }
    if (ending_stops) ending_.clear();
    file_events();
    for (int s = 0; s < staves_; ++s) {
      for (Voice& voice : staff(s).voices) settle_beams_over_rests(voice);
      repeat_bars(s);
      for (Direction& direction : staff(s).directions)
        direction.onset = length_ > 0 ? std::min(direction.onset, length_) : 0;
    }
    bar_->length = std::max(bar_->length, length_);
  }

  // A voice belongs to the staff that holds most of it.
  void file_events() {
    std::map<std::pair<std::size_t, std::string_view>, std::vector<Pending*>> voices;
    for (Pending& item : pending_) voices[{item.voice.size(), item.voice}].push_back(&item);
    for (auto& [name, items] : voices) {
      std::vector<int> votes(staves_);
      for (const Pending* item : items) ++votes[item->staff];
      const int home = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
      std::vector<int> free_voice(staves_);
      for (int s = 0; s < staves_; ++s) free_voice[s] = count_of(staff(s).voices);
      std::ranges::stable_sort(items, {}, [](const Pending* item) { return item->event.onset; });
      for (Pending* item : items) {
        for (Note& note : item->event.notes) note.staff_shift += item->staff - home;
        const int target = item->event.is_rest() ? item->staff : home;
        add_event(staff(target), std::move(item->event), free_voice[target]);
        check_voice_count(count_of(staff(target).voices));
      }
    }
  }

  StaffBar& staff(int index) { return bar_->staves[first_staff_ + index]; }
  int staff_of(Node node) const { return std::clamp(node.child("staff").text().as_int(1), 1, staves_) - 1; }

  Fraction duration_of(Node node) const {
    const double duration = node.child("duration").text().as_double();
    if (!(std::abs(duration) < 1e9 && duration / divisions_ <= 4 * kLongestNote))
      throw Error("A <duration> is impossible.");
    return Fraction(std::llround(std::max(0.0, duration) * 100), 400) / divisions_;
  }

  void read_note(Node node) {
    const bool rest = node.child("rest");
    const bool hidden = attribute_of(node, "print-object") == "no";
    if (!node.child("chord") || rest || pending_.empty() || pending_.back().event.is_rest()) {
      if (node.child("chord") && rest) return;
      const Event event = read_event(node);
      now_ += event.length;
      if (rest && (hidden || event.length == 0)) return;
      pending_.push_back({event, text_of(node, "voice"), staff_of(node)});
      pending_.back().event.hidden = hidden;
    }
    Event& event = pending_.back().event;
    if (!rest) {
      if (count_of(event.notes) == kMostInChord) throw Error(concat("A chord has more than ", kMostInChord, " notes."));
      event.notes.push_back(read_pitch(node));
      event.notes.back().staff_shift = staff_of(node) - pending_.back().staff;
      event.hidden = event.hidden && hidden;
    }
    for (const Node notations : node.children("notations")) read_notations(notations, event);
    for (const Node lyric : node.children("lyric")) {
      if (const std::optional<Syllable> syllable = read_lyric(lyric)) event.lyrics.push_back(*syllable);
    }
  }

  Event read_event(Node node) {
    Event event;
    event.onset = now_;
    if (const Node grace = node.child("grace"))
      event.grace = grace.attribute("slash").as_bool() ? Grace::slashed : Grace::plain;
    event.length = event.is_grace() ? Fraction() : duration_of(node);
    const std::optional<int> type = index_in(musicxml::kTypes, text_of(node, "type"));
    const Node rest = node.child("rest"), ratio = node.child("time-modification");
    if (type) {
      const auto dots = node.children("dot");
      event.value = {
          std::min(*type + kLongestValue, kShortestValue),
          std::min(kMostDots, static_cast<int>(std::distance(dots.begin(), dots.end()))),
          checked_tuplet(ratio.child("actual-notes").text().as_int(1), ratio.child("normal-notes").text().as_int(1))};
      // Tuplets that the divisions cannot express are rounded in the file.
      const Fraction exact = event.value.length(), slip = std::max(exact - event.length, event.length - exact);
      if (ratio && !event.is_grace() && slip * 4 * divisions_ <= 2 && slip * 10 < exact) event.length = exact;
    } else {
      event.value = event.length > 0 ? value_for(event.length) : NoteValue{3};
    }
    if (!rest && !event.is_grace() && event.length == 0) {
      event.grace = Grace::plain;
      score_.left_out.insert("notes of no duration (read as grace notes)");
    }
    const bool whole = event.value == NoteValue{0};
    event.bar_rest = rest && now_ == 0 &&
                     (rest.attribute("measure").as_bool() || ((!type || whole) && event.length == meter_.length()));
    if (event.bar_rest) event.value = {0};
    const std::string_view stem = text_of(node, "stem");
    event.stem = stem == "up" ? Stem::up : stem == "down" ? Stem::down : Stem::automatic;
    event.cue = !event.is_grace() && (node.child("cue") || attribute_of(node.child("type"), "size") == "cue");
    if (rest && !node.child("beam")) event.beams_to_next = -1;
    for (const Node beam : node.children("beam")) {
      const std::string_view role = trim(beam.child_value());
      event.beams_to_next += role == "begin" || role == "continue";
    }
    return event;
  }

  void read_notations(Node notations, Event& event) {
    read_marks(notations, event);
    for (const Node tuplet : notations.children("tuplet")) {
      const bool start = attribute_of(tuplet, "type") == "start";
      (start ? event.tuplet_start : event.tuplet_stop) = true;
      if (start) event.tuplet_shown = attribute_of(tuplet, "show-number") != "none";
    }
    for (const Node slur : notations.children("slur")) {
      const std::string_view type = attribute_of(slur, "type");
      if (type != "start" && type != "stop") continue;
      // A slur's stop comes first in the file when it lies in an earlier voice.
      const bool start = type == "start";
      const int number = slur.attribute("number").as_int(1);
      const auto open = open_slurs_.find(number);
      const bool closes =
          open != open_slurs_.end() && open->second.started != start && (!start || open->second.bar == bar_index());
      const int id = closes ? open->second.id : ++reading_.slurs;
      if (closes) open_slurs_.erase(open);
      if (!closes) open_slurs_[number] = {id, start, bar_index()};
      (start ? event.slur_starts : event.slur_stops).push_back(id);
    }
  }

  std::ptrdiff_t bar_index() const { return bar_ - score_.bars.data(); }

  void read_attributes(Node node) {
    if (node.child("divisions")) divisions_ = bounded(node.child("divisions"), 1, 1, 1 << 28);
    for (const Node key : node.children("key")) {
      const int only = key.attribute("number").as_int();
      for (int s = 0; s < staves_; ++s) {
        if (only == 0 || only == s + 1) staff(s).key = std::clamp(key.child("fifths").text().as_int(), -7, 7);
      }
    }
    if (const std::optional<Meter> meter = read_time(node.child("time"))) bar_->meter = meter_ = *meter;
    if (const Node transpose = node.child("transpose")) {
      const int semitones =
          bounded(transpose.child("chromatic"), 0, -60, 60) + 12 * bounded(transpose.child("octave-change"), 0, -5, 5);
      if (bar_index() == 0) part_.transposition = std::clamp(semitones, -60, 60);
      if (semitones != part_.transposition) score_.left_out.insert("changes of transposition");
    }
    for (const Node clef : node.children("clef")) {
      const std::string_view name = text_of(clef, "sign");
      const char sign = name == "G" || name == "F" || name == "C" ? name[0] : 'X';
      const int line = std::clamp(clef.child("line").text().as_int(sign == 'G' ? 2 : sign == 'F' ? 4 : 3), 1, 5);
      staff(std::clamp(clef.attribute("number").as_int(1), 1, staves_) - 1)
          .clefs.push_back({now_, {sign, line, std::clamp(clef.child("clef-octave-change").text().as_int(), -2, 2)}});
    }
    for (const Node style : node.children("measure-style")) {
      if (const Node rest = style.child("multiple-rest")) bar_->multi_rest = bounded(rest, 0, 0, kMostBarRests);
      const Node repeat = style.child("measure-repeat");
      for (int s = 0, only = style.attribute("number").as_int(); repeat && s < staves_; ++s) {
        if (only == 0 || only == s + 1)
          repeats_[s] = attribute_of(repeat, "type") == "stop" ? 0 : bounded(repeat, 1, 1, kMostBarRests);
      }
    }
  }

  // Some programs write the repeated notes under the sign, and others rests.
  void repeat_bars(int index) {
    StaffBar& target = staff(index);
    const int back = repeats_[index];
    if (back == 0 || back > bar_index()) return;
    if (back <= 2) target.repeats = back;
    for (const Voice& voice : target.voices) {
      if (!std::ranges::all_of(voice, &Event::is_rest)) return;
    }
    target.voices = bar_[-back].staves[first_staff_ + index].voices;
    for (Voice& voice : target.voices) {
      for (Event& event : voice) {
        event.slur_starts = event.slur_stops = {};
        event.lyrics.clear();
        event.other_marks.clear();
        reading_.repeated_notes += 1 + event.notes.size();
        if (reading_.repeated_notes > kMostStaffBars) throw Error("Bar repeats stand for too many notes.");
        length_ = std::max(length_, event.end());
      }
    }
  }

  void read_chord_symbol(Node node) {
    Direction chord = read_harmony(node);
    const int offset = std::clamp(node.child("offset").text().as_int(), -(1 << 20), 1 << 20);
    chord.onset = std::max(Fraction(), now_ + Fraction(offset, 4) / divisions_);
    staff(staff_of(node)).directions.push_back(std::move(chord));
  }

  // A tempo counts from the start of its bar.
  void set_tempo(const std::optional<Tempo>& tempo) {
    if (tempo && (!bar_->tempo || (tempo->shown && !bar_->tempo->shown))) bar_->tempo = tempo;
  }

  void read_direction(Node node) {
    using enum Direction::Kind;
    StaffBar& target = staff(staff_of(node));
    const auto add = [&](Direction::Kind kind, std::string_view text = {}) {
      target.directions.push_back({now_, kind, plain_text(text), attribute_of(node, "placement") == "above"});
    };
    set_tempo(read_tempo({}, node.child("sound")));
    for (const Node holder : node.children("direction-type")) {
      for (const Node item : holder.children()) {
        const std::string_view name = item.name(), type = attribute_of(item, "type");
        if (name == "words") add(words, trim(item.child_value()));
        if (name == "rehearsal" && !trim(item.child_value()).empty()) add(rehearsal, trim(item.child_value()));
        if (name == "metronome") set_tempo(read_tempo(item, {}));
        if (name == "segno" || name == "coda") add(name == "segno" ? segno : coda);
        if (name == "wedge" && type != "continue") {
          add(type == "stop" ? hairpin_end : type == "crescendo" ? crescendo : diminuendo);
        }
        if (name == "pedal" && (type == "stop" || type == "change")) add(pedal_up);
        if (name == "pedal" && (type == "start" || type == "change")) add(pedal_down);
        if (name == "dynamics" && item.first_child()) {
          const Node sign = item.first_child();
          add(dynamic, sign == item.child("other-dynamics") ? trim(sign.child_value()) : sign.name());
        }
        if (name == "octave-shift" && type != "continue") {
          const int octaves = item.attribute("size").as_int(8) > 8 ? 2 : 1;
          target.octave_lines.push_back({now_, type == "down" ? octaves : type == "up" ? -octaves : 0});
        }
      }
    }
  }

  // Returns whether an ending stops here.
  bool read_barline(Node node) {
    const Node repeat = node.child("repeat"), ending = node.child("ending");
    if (repeat) {
      (attribute_of(repeat, "direction") == "forward" ? bar_->repeat_start : bar_->repeat_end) = true;
    } else if (attribute_of(node, "location") != "left") {
      bar_->barline = static_cast<Barline>(index_in(musicxml::kBarStyles, text_of(node, "bar-style")).value_or(0));
    }
    if (attribute_of(ending, "type") == "start") {
      ending_.clear();
      for (const std::string_view number : split(attribute_of(ending, "number"), ','))
        ending_.insert(std::clamp(leading_int(trim(number)).value_or(1), 1, kMostEndings));
      if (ending_.empty()) ending_.insert(1);
    }
    return ending && attribute_of(ending, "type") != "start";
  }

  struct OpenSlur {
    int id = 0;
    bool started = false;
    std::ptrdiff_t bar = 0;
  };

  Reading& reading_;
  Score& score_;
  Part& part_;
  int first_staff_;
  int staves_;
  std::vector<int> repeats_;  // By staff: how many bars back its sign points.
  Bar* bar_ = nullptr;
  Node element_;
  Fraction now_, length_;
  int divisions_ = 1;
  std::set<int> ending_;
  Meter meter_;
  std::vector<Pending> pending_;
  std::map<int, OpenSlur> open_slurs_;
};

}  // namespace

Score read_musicxml(std::string_view text, Findings* findings) {
  Reading reading{{}, LineCounter(text), findings};
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error(concat("line ", reading.lines.line_at(result.offset), ": This is not well-formed XML (",
                       result.description(), ")."));
  }
  const Node root = document.child("score-partwise");
  if (!root.child("part")) throw Error("There is no <score-partwise> with a <part>.");
  Score& score = reading.score;
  read_credits(root, score);
  for (const Node node : root.children("part")) {
    const Node entry =
        root.child("part-list").find_child_by_attribute("score-part", "id", node.attribute("id").value());
    Part part{plain_text(text_of(entry, "part-name"))};
    part.program = std::clamp(entry.child("midi-instrument").child("midi-program").text().as_int(), 0, 128);
    for (const Node measure : node.children("measure")) {
      for (const Node attributes : measure.children("attributes")) {
        part.staves = std::max(part.staves, bounded(attributes.child("staves"), 1, 0, kMostStaves));
      }
    }
    score.parts.push_back(std::move(part));
    check_staff_count(score.staff_count());
  }
  int index = 0, first_staff = 0;
  for (const Node node : root.children("part")) {
    PartReader(reading, score.parts[index], first_staff).read(node);
    first_staff += score.parts[index++].staves;
  }
  Meter meter;
  for (Bar& bar : score.bars) {
    meter = bar.meter.value_or(meter);
    if (bar.length == 0) bar.length = meter.length();
  }
  score.left_out.merge(omissions_in(root));
  normalize(score);
  return std::move(score);
}

}  // namespace primavista
