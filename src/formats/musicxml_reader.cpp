#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "formats/limits.h"
#include "formats/musicxml.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/normal_form.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Node = pugi::xml_node;

std::string_view text_of(Node node, const char* child) { return trim(node.child_value(child)); }
std::string_view attribute_of(Node node, const char* name) { return node.attribute(name).value(); }

int bounded(Node node, int fallback, int least, int most) {
  const int value = node.text().as_int(fallback);
  if (value < least || value > most) throw Error(concat("<", node.name(), "> cannot be ", value, "."));
  return value;
}

Note read_pitch(Node node) {
  const bool pitched = node.child("pitch");
  const Node pitch = node.child(pitched ? "pitch" : "unpitched");
  const std::string_view step = text_of(pitch, pitched ? "step" : "display-step");
  const std::size_t letter = step.empty() && !pitched ? 6 : musicxml::kSteps.find(step);
  if (letter == std::string_view::npos || (pitched && step.size() != 1))
    throw Error("A note has no <step> from A to G.");
  Note note;
  note.pitch = {7 * bounded(pitch.child(pitched ? "octave" : "display-octave"), 4, 0, 9) + static_cast<int>(letter),
                bounded(pitch.child("alter"), 0, -3, 3)};
  if (node.child("accidental")) note.accidental = accidental_for(note.pitch.alter);
  const auto read_tie = [&](Node tie) {
    note.tie_start = note.tie_start || attribute_of(tie, "type") == "start";
    note.tie_stop = note.tie_stop || attribute_of(tie, "type") == "stop";
  };
  for (const Node tie : node.children("tie")) read_tie(tie);
  for (const Node tie : node.child("notations").children("tied")) read_tie(tie);
  return note;
}

// Finds the notation that the score model has no place for.
class Omissions : public pugi::xml_tree_walker {
 public:
  explicit Omissions(std::set<std::string>& found) : found_(found) {}

  bool for_each(Node& node) override {
    static const std::vector<std::string_view> kOmitted = split(
        "accidental-mark beat-repeat bend bracket caesura dashes detached-legato figured-bass fingering fret glissando "
        "harmony key-step measure-repeat metronome notehead rehearsal slide staff-lines string transpose wavy-line",
        ' ');
    if (std::ranges::binary_search(kOmitted, std::string_view(node.name())))
      found_.insert(concat('<', node.name(), '>'));
    return true;
  }

 private:
  std::set<std::string>& found_;
};

// Reads one <part> into its staves of the score.
class PartReader {
 public:
  PartReader(Score& score, int first_staff, int staves, int& slurs)
      : score_(score), first_staff_(first_staff), staves_(staves), slurs_(slurs) {}

  void read(Node part) {
    int index = 0;
    for (const Node measure : part.children("measure")) {
      if (index == count_of(score_.bars)) score_.bars.emplace_back().staves.resize(score_.staff_count());
      bar_ = &score_.bars[index++];
      try {
        read_measure(measure);
      } catch (const Error& error) {
        throw Error(
            concat("part ", attribute_of(part, "id"), ", bar ", attribute_of(measure, "number"), ": ", error.what()));
      }
    }
  }

 private:
  struct Pending {
    Event event;
    std::string_view voice;
    int staff = 0;  // Of the first note; the others' shifts count from here.
  };

  void read_measure(Node measure) {
    now_ = 0;
    pending_.clear();
    bool ending_stops = false;
    for (const Node node : measure.children()) {
      const std::string_view name = node.name();
      if (name == "note") read_note(node);
      if (name == "backup") now_ = std::max(Fraction(), now_ - duration_of(node));
      if (name == "forward") now_ += duration_of(node);
      if (name == "attributes") read_attributes(node);
      if (name == "direction") read_direction(node);
      if (name == "barline") ending_stops = read_barline(node) || ending_stops;
      if (name == "print") {
        bar_->new_page = bar_->new_page || node.attribute("new-page").as_bool();
        bar_->new_system = bar_->new_system || bar_->new_page || node.attribute("new-system").as_bool();
      }
      bar_->length = std::max(bar_->length, now_);
    }
    bar_->ending = std::max(bar_->ending, ending_);
    if (ending_stops) ending_ = 0;
    file_events();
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
      }
    }
  }

  StaffBar& staff(int index) { return bar_->staves[first_staff_ + index]; }
  int staff_of(Node node) const { return std::clamp(node.child("staff").text().as_int(1), 1, staves_) - 1; }

  Fraction duration_of(Node node) const {
    const double duration = node.child("duration").text().as_double();
    if (!(duration >= 0 && duration < 1e9)) throw Error("A <duration> is impossible.");
    return Fraction(std::llround(duration * 100), 400) / divisions_;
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
      event.notes.push_back(read_pitch(node));
      event.notes.back().staff_shift = staff_of(node) - pending_.back().staff;
      event.hidden = event.hidden && hidden;
    }
    for (const Node notations : node.children("notations")) read_notations(notations, event);
    for (const Node lyric : node.children("lyric")) {
      const std::string_view syllabic = text_of(lyric, "syllabic");
      if (text_of(lyric, "text").empty()) continue;
      event.lyrics.push_back({std::string(text_of(lyric, "text")),
                              std::clamp(lyric.attribute("number").as_int(), 1, 32),
                              syllabic == "middle" || syllabic == "end", syllabic == "middle" || syllabic == "begin"});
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
          *type + kLongestValue,
          std::min(kMostDots, static_cast<int>(std::distance(dots.begin(), dots.end()))),
          {bounded(ratio.child("actual-notes"), 1, 1, 1024), bounded(ratio.child("normal-notes"), 1, 1, 1024)}};
      if (event.value.tuplet.actual == event.value.tuplet.normal) event.value.tuplet = {};
      // Tuplets that the divisions cannot express are rounded in the file.
      const Fraction exact = event.value.length(), slip = std::max(exact - event.length, event.length - exact);
      if (ratio && !event.is_grace() && slip * 4 * divisions_ <= 2 && slip * 10 < exact) event.length = exact;
    } else {
      event.value = event.length > 0 ? value_for(event.length) : NoteValue{3};
    }
    const bool whole = event.value == NoteValue{0};
    event.bar_rest = rest && now_ == 0 &&
                     (rest.attribute("measure").as_bool() || ((!type || whole) && event.length == meter_.length()));
    if (event.bar_rest) event.value = {0};
    const std::string_view stem = text_of(node, "stem");
    event.stem = stem == "up" ? Stem::up : stem == "down" ? Stem::down : Stem::automatic;
    event.cue = !event.is_grace() && (node.child("cue") || attribute_of(node.child("type"), "size") == "cue");
    for (const Node beam : node.children("beam")) {
      const std::string_view role = trim(beam.child_value());
      event.beams_to_next += role == "begin" || role == "continue";
    }
    return event;
  }

  void read_notations(Node notations, Event& event) {
    for (int i = 0; i < kMarkCount; ++i) {
      const auto [group, name] = musicxml::kMarks[i];
      if (!group && notations.child(name)) event.marks.set(i);
      if (!group) continue;
      for (const Node holder : notations.children(group)) event.marks[i] = event.marks[i] || holder.child(name);
      if (static_cast<Mark>(i) == Mark::roll)
        event.marks[i] = event.marks[i] && text_of(notations.child(group), name) == "roll";
    }
    if (const Node tremolo = notations.child("ornaments").child("tremolo"))
      event.tremolo_strokes = bounded(tremolo, 3, 0, 8);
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
      const int id = closes ? open->second.id : ++slurs_;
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
    if (const Node time = node.child("time"); time.child("beats")) {
      using enum Meter::Sign;
      int beats = 0;
      for (const std::string_view term : split(text_of(time, "beats"), '+')) {
        beats += std::clamp(leading_int(term).value_or(0), 0, 1 << 12);
      }
      const std::string_view symbol = attribute_of(time, "symbol");
      const Meter::Sign sign = symbol == "common" ? common : symbol == "cut" ? cut : numbers;
      meter_ = checked_meter(beats, time.child("beat-type").text().as_int(),
                             attribute_of(time, "print-object") == "no" ? hidden : sign);
      bar_->meter = meter_;
    }
    for (const Node clef : node.children("clef")) {
      const std::string_view name = text_of(clef, "sign");
      const char sign = name == "G" || name == "F" || name == "C" ? name[0] : 'X';
      const int line = std::clamp(clef.child("line").text().as_int(sign == 'G' ? 2 : sign == 'F' ? 4 : 3), 1, 5);
      staff(std::clamp(clef.attribute("number").as_int(1), 1, staves_) - 1)
          .clefs.push_back({now_, {sign, line, bounded(clef.child("clef-octave-change"), 0, -3, 3)}});
    }
    if (const Node rest = node.child("measure-style").child("multiple-rest"))
      bar_->multi_rest = bounded(rest, 0, 0, 9999);
  }

  void read_direction(Node node) {
    using enum Direction::Kind;
    StaffBar& target = staff(staff_of(node));
    const auto add = [&](Direction::Kind kind, std::string_view text = {}) {
      target.directions.push_back({now_, kind, std::string(text), attribute_of(node, "placement") == "above"});
    };
    for (const Node holder : node.children("direction-type")) {
      for (const Node item : holder.children()) {
        const std::string_view name = item.name(), type = attribute_of(item, "type");
        if (name == "words") add(words, trim(item.child_value()));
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
    if (attribute_of(ending, "type") == "start") ending_ = std::clamp(ending.attribute("number").as_int(), 1, 9);
    return ending && attribute_of(ending, "type") != "start";
  }

  struct OpenSlur {
    int id = 0;
    bool started = false;
    std::ptrdiff_t bar = 0;
  };

  Score& score_;
  int first_staff_;
  int staves_;
  int& slurs_;
  Bar* bar_ = nullptr;
  Fraction now_;
  int divisions_ = 1;
  int ending_ = 0;
  Meter meter_;
  std::vector<Pending> pending_;
  std::map<int, OpenSlur> open_slurs_;
};

}  // namespace

Score read_musicxml(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    const auto line = 1 + std::ranges::count(text.substr(0, result.offset), '\n');
    throw Error(concat("line ", line, ": This is not well-formed XML (", result.description(), ")."));
  }
  const Node root = document.child("score-partwise");
  if (!root.child("part")) throw Error("There is no <score-partwise> with a <part>.");
  Score score;
  score.title = root.child("work").child("work-title") ? text_of(root.child("work"), "work-title")
                                                       : text_of(root, "movement-title");
  score.composer =
      trim(root.child("identification").find_child_by_attribute("creator", "type", "composer").child_value());
  for (const Node node : root.children("part")) {
    const Node entry =
        root.child("part-list").find_child_by_attribute("score-part", "id", node.attribute("id").value());
    Part part{std::string(text_of(entry, "part-name"))};
    for (const Node measure : node.children("measure")) {
      for (const Node attributes : measure.children("attributes")) {
        part.staves = std::max(part.staves, bounded(attributes.child("staves"), 1, 0, kMostStaves));
      }
    }
    score.parts.push_back(std::move(part));
    check_staff_count(score.staff_count());
  }
  int index = 0, first_staff = 0, slurs = 0;
  for (const Node node : root.children("part")) {
    PartReader(score, first_staff, score.parts[index].staves, slurs).read(node);
    first_staff += score.parts[index++].staves;
  }
  Meter meter;
  for (Bar& bar : score.bars) {
    meter = bar.meter.value_or(meter);
    if (bar.length == 0) bar.length = meter.length();
  }
  Omissions omissions(score.left_out);
  document.traverse(omissions);
  normalize(score);
  return score;
}

}  // namespace primavista
