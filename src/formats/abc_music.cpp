// Lines of ABC music, sign by sign.
#include <algorithm>
#include <cctype>
#include <utility>

#include "base/numbers.h"
#include "formats/abc.h"
#include "formats/abc_voice.h"
#include "formats/chord_symbols.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/rhythm.h"

namespace primavista::abc {
namespace {

bool starts_with_any(std::string_view text, std::string_view signs, std::size_t at = 0) {
  return text.size() > at && signs.find(text[at]) != std::string_view::npos;
}

constexpr std::string_view kDigits = "0123456789", kNoteStarts = "^_=ABCDEFGabcdefg";

bool starts_field(std::string_view text) {
  return text.size() > 2 && text[0] == '[' && std::isalpha(static_cast<unsigned char>(text[1])) && text[2] == ':';
}

}  // namespace

void VoiceReader::read_music(std::string_view& text) {
  while (!text.empty() && !starts_field(text)) {
    const char sign = text[0];
    if (starts_with_any(text, kNoteStarts)) {
      if (const Fraction length = read_note(text); length > 0) add_item(length);
    } else if (sign == ' ' || sign == '\t') {
      beamed_[grace_ != Grace::none].reset();
      text.remove_prefix(1);
    } else if (sign == 'z' || sign == 'x') {
      next_.event.hidden = sign == 'x';
      text.remove_prefix(1);
      add_item(take_multiplier(text));
    } else if (sign == 'Z' || sign == 'X') {
      read_bar_rests(text);
    } else if (sign == '|' || sign == ':' || text.starts_with("[|") || text.starts_with(".|")) {
      read_barline(text);
    } else if (sign == '[' && starts_with_any(text, kDigits, 1)) {
      text.remove_prefix(1);
      read_ending(text);
    } else if (sign == '[') {
      read_chord(text);
    } else if (sign == '&' || text.starts_with("(&")) {
      read_overlay(text);
    } else if (sign == '(' && starts_with_any(text, kDigits, 1)) {
      read_tuplet(text);
    } else if (take(text, "(") || (text.starts_with(".(") && !starts_with_any(text, kDigits, 2) && take(text, ".("))) {
      ++next_.slur_starts;
      if (starts_with_any(text, ",'")) text.remove_prefix(1);
    } else if (!items_.empty() && take(text, ")")) {
      ++items_.back().slur_stops;
    } else if (!items_.empty() && (take(text, "-") || take(text, ".-"))) {
      const std::size_t tied =
          grace_ == Grace::none ? layers_[layer_].last.value_or(items_.size() - 1) : items_.size() - 1;
      for (Note& note : items_[tied].event.notes) note.tie_start = true;
      if (starts_with_any(text, ",'")) text.remove_prefix(1);
    } else if (sign == '>' || sign == '<') {
      read_broken_rhythm(text);
    } else if (sign == '{') {
      read_graces(text);
    } else if (sign == '"') {
      read_quoted(text);
    } else if (sign == '!' || sign == '+') {
      read_decoration(text);
    } else if (take(text, "y")) {
      take_int(text);
    } else if (take(text, "$")) {
      break_pending_ = true;
    } else if (starts_with_any(text, "12") && bar_ > 0 && bar_is_empty() && grace_ == Grace::none) {
      read_ending(text);
    } else if (starts_with_any(text, "0123456789/")) {
      throw Error(
          concat("The length \"", text.substr(0, text.find_first_not_of("0123456789/")), "\" follows no note."));
    } else {
      if (const auto symbol = dialect_->symbols.find(sign); symbol != dialect_->symbols.end()) {
        decorate(symbol->second);
      } else if (sign != '`' && sign != '\\') {
        stray(static_cast<unsigned char>(sign) < 0x80 ? text.substr(0, 1) : "?");
      }
      text.remove_prefix(1);
    }
  }
}

void VoiceReader::stray(std::string_view sign) {
  if (dialect_->findings) dialect_->findings->add(position(), concat('"', plain_text(sign), "\" means nothing here."));
  if (dialect_->left_out.size() < 100)
    dialect_->left_out.insert(concat("stray \"", plain_text(sign), "\" on line ", dialect_->line));
}

void VoiceReader::read_barline(std::string_view& text) {
  std::size_t end = 1;
  while (starts_with_any(text, "|:]", end) || text.substr(end).starts_with("[|")) ++end;
  const std::string_view sign = text.substr(0, end);
  text.remove_prefix(end);
  if (grace_ != Grace::none) throw Error("Grace notes run over a barline.");
  const bool ends = sign.size() > 1 && (sign.starts_with(':') || contains(sign, ":|"));
  const bool starts = sign.size() > 1 && sign.ends_with(':');
  using enum Barline;
  const Barline style = ends || starts                ? single
                        : sign == "[|]"               ? none
                        : sign == ".|" || sign == ":" ? dashed
                        : contains(sign, "]")         ? final
                        : sign == "|"                 ? single
                                                      : double_thin;
  close_bar(style);
  if (bar_ > 0 && ends) bars_[bar_ - 1].repeat_end = true;
  if (starts) frame().repeat_start = true;
  if (ends || starts || style == final || style == double_thin) ending_.clear();
  if (starts_with_any(text, kDigits)) read_ending(text);
}

void VoiceReader::read_ending(std::string_view& text) {
  if (!bar_is_empty()) close_bar(Barline::none);
  std::set<int> numbers;
  do {
    const int first = take_int(text).value_or(0);
    const int last = starts_with_any(text, kDigits, 1) && take(text, "-") ? take_int(text).value_or(0) : first;
    if (first < 1 || last < first || last > kMostEndings)
      throw Error(concat("Endings are numbered from 1 to ", kMostEndings, "."));
    for (int number = first; number <= last; ++number) numbers.insert(number);
  } while (starts_with_any(text, kDigits, 1) && (take(text, ",") || take(text, ".")));
  ending_.assign(numbers.begin(), numbers.end());
}

void VoiceReader::read_overlay(std::string_view& text) {
  beamed_ = {};
  if (take(text, "(&")) {
    Fraction time;
    for (auto item = items_.rbegin(); item != items_.rend() && item->bar == bar_ && item->layer == layer_; ++item) {
      if (!item->event.is_grace()) time += item->event.length * NoteValue{0, 0, item->event.value.tuplet}.length();
    }
    overlay_ = {bar_, time};
  } else if (overlay_ && take(text, "&)")) {
    overlay_.reset();
    if (bar_is_empty() || !trim(text).starts_with('|')) layer_ = 0;
  } else {
    text.remove_prefix(1);
    check_voice_count(++layer_ + 1);
    accidentals_.clear();
    if (!overlay_) return;
    bar_ = overlay_->first;
    if (overlay_->second == 0) return;
    next_.event.hidden = true;
    add_item(overlay_->second / unit);
  }
}

void VoiceReader::read_quoted(std::string_view& text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) throw Error("A chord symbol or an annotation has no closing quote.");
  std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  const bool below = inside.starts_with('_'), placed = starts_with_any(inside, "^_<>@");
  if (inside.starts_with('@') && contains(inside, ","))
    inside.remove_prefix(std::min(inside.size() - 1, inside.find_first_not_of("@0123456789.,-") - 1));
  const std::string words = unescaped(inside.substr(placed));
  const std::optional<ChordSymbol> chord = placed ? std::nullopt : parse_chord_symbol(words);
  add({0, chord ? Direction::Kind::chord_symbol : Direction::Kind::words, chord ? chord->text() : words, !below});
}

void VoiceReader::read_decoration(std::string_view& text) {
  const std::size_t end = text.find_first_of(text[0] == '!' ? "! \t|[]:" : "+ \t|[]:", 1);
  if (end != std::string_view::npos && text[end] == text[0]) {
    decorate(text.substr(1, end - 1));
    text.remove_prefix(end + 1);
    return;
  }
  // Older programs break lines with a lone "!".
  if (text[0] == '!') break_pending_ = true;
  if (text[0] == '+') stray("+");
  text.remove_prefix(1);
}

void VoiceReader::decorate(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kSynonyms = {{">", "accent"},
                                                                         {"emphasis", "accent"},
                                                                         {"^", "marcato"},
                                                                         {"lowermordent", "mordent"},
                                                                         {"uppermordent", "pralltriller"},
                                                                         {"invertedfermata", "fermata"},
                                                                         {"+", "plus"},
                                                                         {"trill(", "trill"},
                                                                         {"Segno", "segno"},
                                                                         {"Coda", "coda"}};
  if (const auto synonym = kSynonyms.find(name); synonym != kSynonyms.end()) name = synonym->second;
  if (name.empty() || name == "nil" || name == "none" || name == "trill)") return;
  Event& event = next_.event;
  if (const std::optional<int> mark = index_in(kMarks, name)) {
    event.marks.set(*mark);
  } else if (const std::optional<int> head = index_in(kHeads, name)) {
    next_.head = static_cast<HeadShape>(*head);
  } else if (const auto sign = std::ranges::find(kSigns, name, &Sign::name); sign != kSigns.end()) {
    using enum Direction::Kind;
    add({0, sign->kind, std::string(sign->text), sign->kind == words || sign->kind == segno || sign->kind == coda});
  } else if (is_dynamic(name)) {
    add({0, Direction::Kind::dynamic, std::string(name)});
  } else if (name.size() <= 8 && name.find_first_not_of('/') == std::string_view::npos) {
    event.tremolo_strokes = count_of(name);
  } else if (name == "invisible") {
    event.hidden = true;
  } else {
    event.other_marks.push_back(plain_text(name));
  }
}

void VoiceReader::read_tuplet(std::string_view& text) {
  text.remove_prefix(1);
  const auto take_number = [&] { return starts_with_any(text, kDigits) ? take_int(text).value_or(0) : -1; };
  const int actual = take_number();
  int normal = take(text, ":") ? take_number() : -1;
  const int notes = take(text, ":") ? take_number() : -1;
  const bool compound = meter_ && meter_->beats > 3 && meter_->beats % 3 == 0;
  if (normal < 0)
    normal = actual == 3 || actual == 6 ? 2 : actual == 2 || actual == 4 || actual == 8 || compound ? 3 : 2;
  if (actual < 1 || normal < 1 || notes == 0 || std::max(actual, normal) > kMostInTuplet)
    throw Error("A tuplet has impossible numbers.");
  if (count_of(tuplets_) == kMostNesting) throw Error(concat("Tuplets are nested more than ", kMostNesting, " deep."));
  if (grace_ != Grace::none) return;
  next_.event.tuplet_start = tuplets_.empty() || next_.event.tuplet_start;
  tuplets_.push_back({{actual, normal}, notes < 0 ? actual : notes});
}

void VoiceReader::read_broken_rhythm(std::string_view& text) {
  const char sign = text[0];
  const std::size_t count = std::min(text.size(), text.find_first_not_of(sign));
  text.remove_prefix(count);
  const std::optional<std::size_t> last = grace_ == Grace::none ? layers_[layer_].last : layers_[layer_].last_grace;
  if (!last || count > 3)
    throw Error(
        concat("The broken rhythm \"", std::string(std::min<std::size_t>(count, 8), sign), "\" is impossible here."));
  const Fraction shorter = {1, 1 << count}, longer = 2 - shorter;
  items_[*last].event.length = items_[*last].event.length * (sign == '>' ? longer : shorter);
  broken_ = sign == '>' ? shorter : longer;
}

void VoiceReader::read_graces(std::string_view& text) {
  const std::size_t end = text.find_first_of("{}", 1);
  if (end == std::string_view::npos || text[end] != '}') throw Error("Grace notes have no closing \"}\".");
  std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  grace_ = take(inside, "/") ? Grace::slashed : Grace::plain;
  // What stands before the brace is the main note's, apart from a slur.
  const Event main = std::exchange(next_.event, {});
  const Fraction broken = std::exchange(broken_, 1);
  const std::size_t first = items_.size();
  read_music(inside);
  if (!inside.empty()) throw Error("A field stands among grace notes.");
  for (std::size_t i = first; i < items_.size(); ++i) {
    items_[i].event.length = items_[i].event.length * grace_unit(static_cast<int>(items_.size() - first));
  }
  next_.event = main;
  broken_ = broken;
  grace_ = Grace::none;
  beamed_[1].reset();
}

void VoiceReader::read_chord(std::string_view& text) {
  text.remove_prefix(1);
  Fraction length;
  int slur_stops = 0;
  const HeadShape head = next_.head;
  std::vector<Note>& notes = next_.event.notes;
  while (!take(text, "]")) {
    if (starts_with_any(text, kNoteStarts)) {
      const Fraction own = read_note(text);
      next_.head = head;
      if (length == 0) length = own;
      if (own != length) dialect_->left_out.insert("unequal lengths within a chord");
    } else if (!notes.empty() && (take(text, "-") || take(text, ".-"))) {
      notes.back().tie_start = true;
    } else if (text.starts_with('"')) {
      read_quoted(text);
      // ["Chorus" is an ending with words for a number.
      if (notes.empty() && text.substr(0, text.find('|')).find(']') == std::string_view::npos) return;
    } else if (starts_with_any(text, "!+")) {
      read_decoration(text);
    } else if (text.empty() || starts_with_any(text, "|[")) {
      throw Error("A chord has no closing \"]\".");
    } else {
      next_.slur_starts += text[0] == '(';
      slur_stops += text[0] == ')';
      if (dialect_->symbols.contains(text[0])) {
        decorate(dialect_->symbols[text[0]]);
      } else if (!starts_with_any(text, "() `',")) {
        stray(text.substr(0, 1));
      }
      text.remove_prefix(1);
    }
  }
  length = length * take_multiplier(text);
  next_.slur_stops += slur_stops;
  if (!notes.empty()) add_item(length);
}

void VoiceReader::read_bar_rests(std::string_view& text) {
  const bool hidden = text[0] == 'X';
  text.remove_prefix(1);
  const int bars = starts_with_any(text, kDigits) ? take_int(text).value_or(0) : 1;
  if (bars < 1 || bars > kMostBarRests || grace_ != Grace::none)
    throw Error("A rest of several bars is impossible here.");
  if (!bar_is_empty()) close_bar(Barline::single);
  if (bars > 1 && !hidden) frame().multi_rest = bars;
  for (int i = 0; i < bars; ++i) {
    if (i > 0) close_bar(Barline::single);
    next_.event.hidden = hidden;
    add_item(meter_.value_or(Meter()).length() / unit);
  }
}

// Adds a note to the next item, and returns its length in units: 0 for an accidental that has no note.
Fraction VoiceReader::read_note(std::string_view& text) {
  const std::string_view start = text;
  const std::optional<int> accidental = take_accidental(text);
  if (accidental && starts_with_any(text, "0123456789/")) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789/")));
    if (starts_with_any(text, kNoteStarts)) dialect_->left_out.insert("microtones");
  }
  const std::optional<int> written = take_degree(text);
  if (!written) {
    stray(start.substr(0, 1));
    return 0;
  }
  Note note{{*written + 7 * (octave_ + clef_.value_or(Clef()).octave)}};
  if (note.pitch.octave() < 0 || note.pitch.octave() > 9) throw Error("A note is impossibly high or low.");
  const int reach = dialect_->accidentals == Dialect::Reach::octave ? note.pitch.degree : note.pitch.step();
  const auto carried = accidentals_.find(reach);
  note.pitch.alter =
      accidental.value_or(carried == accidentals_.end() ? key_.alters[note.pitch.step()] : carried->second);
  if (accidental && dialect_->accidentals != Dialect::Reach::note) accidentals_[reach] = *accidental;
  const Layer& layer = layers_[layer_];
  for (const std::optional<std::size_t> before :
       {layer.last_grace, grace_ == Grace::none ? layer.last : std::nullopt}) {
    if (!before) continue;
    for (const Note& held : items_[*before].event.notes) {
      if (!held.tie_start ||
          (accidental ? held.pitch.midi() != note.pitch.midi() : held.pitch.degree != note.pitch.degree))
        continue;
      if (!accidental) note.pitch = held.pitch;
      note.tie_stop = true;
    }
  }
  if (accidental && !note.tie_stop) note.accidental = accidental_for(*accidental);
  note.head = next_.head;
  if (count_of(next_.event.notes) == kMostInChord)
    throw Error(concat("A chord has more than ", kMostInChord, " notes."));
  next_.event.notes.push_back(note);
  // A stemless note, to some programs.
  if (text.starts_with('0') && !starts_with_any(text, kDigits, 1)) text.remove_prefix(1);
  return take_multiplier(text);
}

void VoiceReader::add_item(Fraction length) {
  const bool grace = grace_ != Grace::none;
  if (Bar& bar = frame(); bar_is_empty() && layer_ == 0) {
    positions_.resize(bar_ + 1, position());
    bar.new_system = std::exchange(break_pending_, false) && bar_ > 0;
    bar.ending = ending_.empty() ? 0 : ending_[0];
    bar.further_endings.assign(ending_.begin() + !ending_.empty(), ending_.end());
  }
  Item& item = items_.emplace_back(std::exchange(next_, {}));
  item.bar = bar_;
  item.layer = layer_;
  Event& event = item.event;
  event.grace = grace_;
  event.length = length * std::exchange(broken_, 1) * (grace ? 1 : unit);
  Layer& layer = layers_[layer_];
  layer.last_grace.reset();
  (grace ? layer.last_grace : layer.last) = items_.size() - 1;
  if (!grace && !tuplets_.empty()) {
    Tuplet& ratio = event.value.tuplet;
    for (OpenTuplet& open : tuplets_) {
      ratio = checked_tuplet(std::int64_t{ratio.actual} * open.ratio.actual,
                             std::int64_t{ratio.normal} * open.ratio.normal);
      --open.notes_left;
    }
    std::erase_if(tuplets_, [](const OpenTuplet& open) { return open.notes_left == 0; });
    event.tuplet_stop = tuplets_.empty();
  }
  std::optional<std::size_t>& beamed = beamed_[grace];
  if (event.is_rest() && (event.hidden || event.length >= Fraction(1, 4))) beamed.reset();
  if (event.is_rest()) return;
  if (beamed) items_[*beamed].event.beams_to_next = kShortestValue;
  beamed = items_.size() - 1;
}

}  // namespace primavista::abc
