#include "formats/musicxml_notes.h"

#include "formats/musicxml.h"

namespace primavista::musicxml {
namespace {

void write_type(Node note, const NoteValue& value, bool cue) {
  const Node type = add(note, "type", musicxml::kTypes[value.halvings - kLongestValue]);
  if (cue) with(type, "size", "cue");
  for (int dot = 0; dot < value.dots; ++dot) note.append_child("dot");
}

void write_ratio(Node note, Tuplet tuplet) {
  if (tuplet == Tuplet{}) return;
  const Node ratio = note.append_child("time-modification");
  add(ratio, "actual-notes", tuplet.actual);
  add(ratio, "normal-notes", tuplet.normal);
}

void write_beams(Node note, const Beams& beams) {
  for (int level = 1; level <= std::min(8, std::max(beams.before, beams.after) + beams.hooks); ++level) {
    const bool before = level <= beams.before, after = level <= beams.after;
    const char* hook = beams.hooks_forward ? "forward hook" : "backward hook";
    with(add(note, "beam", before && after ? "continue" : before ? "end" : after ? "begin" : hook), "number", level);
  }
}

void write_other_marks(Node notations, const Event& event) {
  for (const std::string& mark : event.other_marks) {
    const auto known = std::ranges::find(musicxml::kOtherMarks, mark, [](auto m) { return m.first; });
    if (known != musicxml::kOtherMarks.end()) {
      child_of(notations, known->second.group).append_child(known->second.name);
    } else {
      add(child_of(notations, "technical"), leading_int(mark) ? "fingering" : "other-technical", mark);
    }
  }
}

}  // namespace

void NoteWriter::write_hidden_rest(Fraction length, int staff, int voice) {
  for (const NoteValue& value : rests_for(length)) {
    Node note = with(measure.append_child("note"), "print-object", "no");
    note.append_child("rest");
    add(note, "duration", ticks(value.length()));
    add(note, "voice", voice);
    write_type(note, value, false);
    write_ratio(note, value.tuplet);
    if (staves_ > 1) add(note, "staff", staff + 1);
  }
}

void NoteWriter::write_event(const Event& event, const Beams& beams, Place place, int voice_number) {
  for (int i = 0; i < std::max(1, count_of(event.notes)); ++i) {
    const Note note = event.is_rest() ? Note() : event.notes[i];
    Node node = measure.append_child("note");
    if (for_engraver_)
      with(node, "id", concat('n', place.bar, '_', place.staff, '_', place.voice, '_', place.index, '_', i));
    if (event.hidden) with(node, "print-object", "no");
    if (event.is_grace()) node.append_child("grace");
    if (event.grace == Grace::slashed) with(node.child("grace"), "slash", "yes");
    if (i > 0) node.append_child("chord");
    const Node head = node.append_child(event.is_rest() ? "rest" : "pitch");
    if (event.bar_rest) with(head, "measure", "yes");
    if (!event.is_rest()) {
      add(head, "step", musicxml::kSteps[note.pitch.step()]);
      if (note.pitch.alter != 0) add(head, "alter", note.pitch.alter);
      add(head, "octave", note.pitch.octave());
    }
    if (!event.is_grace()) add(node, "duration", ticks(event.length));
    if (note.tie_stop) with(node.append_child("tie"), "type", "stop");
    if (note.tie_start) with(node.append_child("tie"), "type", "start");
    add(node, "voice", voice_number);
    if (!event.bar_rest) write_type(node, event.value, event.cue);
    if (note.accidental != Accidental::none) {
      add(node, "accidental", musicxml::kAccidentals[static_cast<std::size_t>(note.accidental)]);
    }
    if (!event.is_grace()) write_ratio(node, event.value.tuplet);
    if (!event.is_rest() && event.stem != Stem::automatic) add(node, "stem", event.stem == Stem::up ? "up" : "down");
    if (note.head != HeadShape::oval) add(node, "notehead", musicxml::kHeads[static_cast<std::size_t>(note.head)]);
    if (staves_ > 1) add(node, "staff", std::clamp(place.staff - first_staff_ + note.staff_shift + 1, 1, staves_));
    if (i == 0) write_beams(node, beams);
    Node notations = node.append_child("notations");
    if (note.tie_stop) with(notations.append_child("tied"), "type", "stop");
    if (note.tie_start) with(notations.append_child("tied"), "type", "start");
    if (i == 0) write_notations(notations, event);
    if (i > 0 && event.has(Mark::arpeggio)) notations.append_child("arpeggiate");
    if (!notations.first_child()) node.remove_child(notations);
    if (i == 0) write_lyrics(node, event);
  }
}

// A slur keeps its number from whichever end is written first until the other.
int NoteWriter::slur_number(int slur) {
  if (const auto open = open_slurs_.extract(slur)) return open.mapped();
  int number = 1;
  while (number < 16 && std::ranges::any_of(open_slurs_, [&](auto open) { return open.second == number; })) ++number;
  return open_slurs_[slur] = number;
}

void NoteWriter::write_notations(Node notations, const Event& event) {
  for (const int slur : event.slur_stops)
    with(with(notations.append_child("slur"), "type", "stop"), "number", slur_number(slur));
  for (const int slur : event.slur_starts)
    with(with(notations.append_child("slur"), "type", "start"), "number", slur_number(slur));
  const bool pair = event.value.tuplet == kTremoloPair && event.tremolo_strokes > 0;
  if (event.tuplet_start && !pair) {
    const Node tuplet = with(notations.append_child("tuplet"), "type", "start");
    with(tuplet, "bracket", event.tuplet_shown && event.beams_to_next == 0 ? "yes" : "no");
    if (!event.tuplet_shown) with(tuplet, "show-number", "none");
  }
  if (event.tuplet_stop && !pair) with(notations.append_child("tuplet"), "type", "stop");
  for (int i = 0; i < kMarkCount; ++i) {
    const auto [group, name] = musicxml::kMarks[i];
    if (!event.marks[i]) continue;
    const Node mark = (group ? child_of(notations, group) : notations).append_child(name);
    if (static_cast<Mark>(i) == Mark::roll) mark.text().set("roll");
  }
  if (!for_engraver_) write_other_marks(notations, event);
  if (event.tremolo_strokes > 0) {
    with(add(child_of(notations, "ornaments"), "tremolo", event.tremolo_strokes), "type",
         !pair                ? "single"
         : event.tuplet_start ? "start"
                              : "stop");
  }
}

void NoteWriter::write_lyrics(Node note, const Event& event) const {
  for (const Syllable& syllable : event.lyrics) {
    Node lyric = with(note.append_child("lyric"), "number", syllable.verse);
    add(lyric, "syllabic",
        std::array{"single", "begin", "end", "middle"}[2 * syllable.hyphen_before + syllable.hyphen_after]);
    add(lyric, "text", syllable.text);
    if (syllable.extended && !for_engraver_) lyric.append_child("extend");
  }
}

}  // namespace primavista::musicxml
