#include "formats/musicxml_elements.h"

#include <cmath>

#include "formats/chord_symbols.h"
#include "formats/limits.h"
#include "formats/musicxml.h"
#include "score/accidentals.h"
#include "score/rhythm.h"

namespace primavista::musicxml {
namespace {

class Omissions : public pugi::xml_tree_walker {
 public:
  bool for_each(Node& node) override {
    static const std::vector<std::string_view> kOmitted = split(
        "accidental-mark beat-repeat bend bracket caesura dashes delayed-turn detached-legato doit falloff "
        "figured-bass "
        "frame fret glissando key-step non-arpeggiate plop scordatura slash slide staff-lines string wavy-line",
        ' ');
    if (node.type() != pugi::node_element) return true;
    const std::string_view name = node.name();
    if (std::ranges::binary_search(kOmitted, name)) found.insert(concat('<', name, '>'));
    if (name == "alter" && node.text().as_double() != node.text().as_int()) found.insert("microtones");
    if (name == "notehead" && !index_in(kHeads, trim(node.child_value()))) found.insert("rare note heads");
    if (name == "fermata" && node.parent().name() == std::string_view("barline")) found.insert("fermatas on barlines");
    return true;
  }

  std::set<std::string> found;
};

}  // namespace

int bounded(Node node, int fallback, int least, int most) {
  const int value = node.text().as_int(fallback);
  if (value < least || value > most) throw Error(concat("<", node.name(), "> cannot be ", value, "."));
  return value;
}

Note read_pitch(Node node) {
  const bool pitched = node.child("pitch");
  const Node pitch = node.child(pitched ? "pitch" : "unpitched");
  const std::string_view step = text_of(pitch, pitched ? "step" : "display-step");
  const std::size_t letter = step.empty() && !pitched ? 6 : kSteps.find(step);
  if (letter == std::string_view::npos || (pitched && step.size() != 1))
    throw Error("A note has no <step> from A to G.");
  Note note;
  note.pitch = {7 * bounded(pitch.child(pitched ? "octave" : "display-octave"), 4, 0, 9) + static_cast<int>(letter),
                bounded(pitch.child("alter"), 0, -12, 12)};
  note.pitch = respelled(note.pitch, 3);
  if (note.pitch.octave() < 0 || note.pitch.octave() > 9) throw Error("A note is impossibly high or low.");
  note.head = static_cast<HeadShape>(index_in(kHeads, text_of(node, "notehead")).value_or(0));
  if (node.child("accidental")) note.accidental = accidental_for(note.pitch.alter);
  const auto read_tie = [&](Node tie) {
    note.tie_start = note.tie_start || attribute_of(tie, "type") == "start";
    note.tie_stop = note.tie_stop || attribute_of(tie, "type") == "stop";
  };
  for (const Node tie : node.children("tie")) read_tie(tie);
  for (const Node tie : node.child("notations").children("tied")) read_tie(tie);
  return note;
}

void read_marks(Node notations, Event& event) {
  const auto read = [&](Node mark) {
    const std::string_view name = mark.name(), text = trim(mark.child_value());
    const auto known = std::ranges::find(kMarks, name, &MarkElement::name);
    const auto other = std::ranges::find(kOtherMarks, name, [](const auto& m) { return m.second.name; });
    if (known != kMarks.end() && (name != "other-ornament" || text == "roll")) event.marks.set(known - kMarks.begin());
    if (other != kOtherMarks.end()) event.other_marks.emplace_back(other->first);
    if ((name == "fingering" || name == "other-technical") && !text.empty())
      event.other_marks.push_back(plain_text(text));
    if (name == "open-string") event.add(Mark::harmonic);
    if (name == "tremolo") event.tremolo_strokes = bounded(mark, 3, 0, 8);
  };
  for (const Node child : notations.children()) {
    read(child);
    for (const Node mark : child.children()) read(mark);
  }
}

std::optional<Syllable> read_lyric(Node lyric) {
  std::string text;
  for (const Node piece : lyric.children("text"))
    text.append(text.empty() ? "" : " ").append(trim(piece.child_value()));
  if (text.empty()) return std::nullopt;
  // Some programs number verses as "part1verse2".
  const std::string_view syllabic = text_of(lyric, "syllabic"), number = attribute_of(lyric, "number");
  const int verse = leading_int(number.substr(number.find_last_not_of("0123456789") + 1)).value_or(1);
  return Syllable{plain_text(text), std::clamp(verse, 1, kMostVerses), syllabic == "middle" || syllabic == "end",
                  syllabic == "middle" || syllabic == "begin", !lyric.child("extend").empty()};
}

Direction read_harmony(Node harmony) {
  const auto letter_of = [&](const std::string& name) -> std::optional<ChordSymbol::Letter> {
    const Node node = harmony.child(name.c_str());
    const std::string_view step = text_of(node, (name + "-step").c_str());
    if (step.size() != 1 || !contains(kSteps, step)) return std::nullopt;
    return ChordSymbol::Letter{step[0], std::clamp(node.child((name + "-alter").c_str()).text().as_int(), -1, 1)};
  };
  const std::optional<ChordSymbol::Letter> root = letter_of("root");
  const std::string_view kind = text_of(harmony, "kind"), printed = attribute_of(harmony.child("kind"), "text");
  if (!root || kind == "none") {
    return {0, Direction::Kind::words,
            plain_text(concat(text_of(harmony, "function"), printed.empty() && kind == "none" ? "N.C." : printed)),
            true};
  }
  ChordSymbol chord{*root, plain_text(printed.empty() ? chord_suffix(kind).value_or("") : printed), letter_of("bass")};
  for (const Node degree : harmony.children("degree")) {
    if (attribute_of(degree, "print-object") == "no") continue;
    const int alter = degree.child("degree-alter").text().as_int();
    const char* const sign = text_of(degree, "degree-type") == "subtract" ? "no"
                             : alter > 0                                  ? "#"
                             : alter < 0                                  ? "b"
                                                                          : "add";
    const std::string text = concat(sign, degree.child("degree-value").text().as_int());
    chord.suffix += chord.suffix.empty() && alter != 0 ? '(' + text + ')' : text;
  }
  return {0, Direction::Kind::chord_symbol, chord.text(), true};
}

std::optional<Meter> read_time(Node time) {
  using enum Meter::Sign;
  Fraction length;
  int unit = 0;
  for (const Node figures : time.children("beats")) {
    int beats = 0;
    for (const std::string_view term : split(figures.child_value(), '+'))
      beats = std::min(1 << 12, beats + std::clamp(leading_int(trim(term)).value_or(0), 0, 1 << 12));
    const Meter term = checked_meter(beats, figures.next_sibling("beat-type").text().as_int(), numbers);
    length += term.length();
    unit = std::max(unit, term.unit);
  }
  if (unit == 0) return std::nullopt;
  const std::string_view symbol = attribute_of(time, "symbol");
  const Meter::Sign sign = attribute_of(time, "print-object") == "no" ? hidden
                           : symbol == "common"                       ? common
                           : symbol == "cut"                          ? cut
                                                                      : numbers;
  return checked_meter(static_cast<int>(std::min(length.value() * unit + 0.5, 1e6)), unit, sign);
}

std::optional<Tempo> read_tempo(Node metronome, Node sound) {
  const auto rounded = [](double count) {
    return count >= 1 && count < 1e6 ? static_cast<int>(std::lround(count)) : 0;
  };
  if (const std::optional<int> type = index_in(kTypes, text_of(metronome, "beat-unit"))) {
    const Tempo tempo{NoteValue{*type + kLongestValue, !metronome.child("beat-unit-dot").empty()}.length(),
                      rounded(metronome.child("per-minute").text().as_double())};
    if (is_possible(tempo)) return tempo;
  }
  const Tempo tempo{{1, 4}, rounded(sound.attribute("tempo").as_double()), false};
  return is_possible(tempo) ? std::optional(tempo) : std::nullopt;
}

void read_credits(Node root, Score& score) {
  const std::string_view work = text_of(root.child("work"), "work-title"), movement = text_of(root, "movement-title");
  score.title = plain_text(work.empty() ? movement : work);
  if (!work.empty() && !movement.empty() && movement != work)
    score.remarks.push_back({"OTL-movement", plain_text(movement)});
  const auto remark = [&](std::string_view key, Node node) {
    if (!key.empty()) score.remarks.push_back({plain_text(key), plain_text(trim(node.child_value()))});
  };
  const Node identification = root.child("identification");
  for (const Node creator : identification.children("creator")) {
    const std::string_view type = attribute_of(creator, "type") == "poet" ? "lyricist" : attribute_of(creator, "type");
    const auto known = std::ranges::find(kCreators, type, [](auto c) { return c.second; });
    if (type == "composer" && score.composer.empty()) {
      score.composer = plain_text(trim(creator.child_value()));
    } else {
      remark(known != kCreators.end() ? known->first : "COM", creator);
    }
  }
  for (const Node rights : identification.children("rights")) remark("YEC", rights);
  for (const Node field : identification.child("miscellaneous").children()) remark(attribute_of(field, "name"), field);
}

std::set<std::string> omissions_in(Node root) {
  Omissions omissions;
  root.traverse(omissions);
  return std::move(omissions.found);
}

}  // namespace primavista::musicxml
