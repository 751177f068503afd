#include <algorithm>
#include <cctype>
#include <list>
#include <utility>

#include "base/numbers.h"
#include "formats/abc.h"
#include "formats/abc_staves.h"
#include "formats/abc_voice.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "score/accidentals.h"
#include "score/normal_form.h"

namespace primavista::abc {
namespace {

struct Line {
  int number = 0;
  char field = 0;  // None for music and free text. A %% directive is an I: field.
  std::string text;
  bool after_blank = false;
};

// "A:|" is a note and a repeat sign.
bool is_field(std::string_view line) {
  if (line.size() < 2 || line[1] != ':' || !(std::isalpha(static_cast<unsigned char>(line[0])) || line[0] == '+'))
    return false;
  return !contains("ABCDEFGabcdefgzx", line.substr(0, 1)) ||
         !(line.substr(2).starts_with('|') || line.substr(2).starts_with(':'));
}

// Whether a line that follows a blank one is still music, and not prose.
bool looks_like_music(std::string_view line) {
  char closing = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (closing != 0) {
      if (c == closing) closing = 0;
    } else if (c == '"' || c == '!' || (c == '[' && is_field(line.substr(i + 1)))) {
      closing = c == '[' ? ']' : c;
    } else if (std::isalpha(static_cast<unsigned char>(c)) && !contains("ABCDEFGabcdefgzxyZXuvHJLMOPRST", {&c, 1})) {
      return false;
    }
  }
  return contains(line, "|");
}

// Without comments and blank lines, and with continued fields joined.
std::vector<Line> lines_of(std::string_view text, std::set<std::string>& left_out) {
  std::vector<Line> lines;
  bool blank = false, in_block = false;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trim(take_line(text));
    if (line.starts_with("%%begin")) left_out.insert("%% directives");
    if (line.starts_with("%%begin") || line.starts_with("%%end") || (in_block && !line.starts_with("X:"))) {
      in_block = !line.starts_with("%%end");
      continue;
    }
    in_block = false;
    blank = blank || line.empty();
    const bool directive = !line.starts_with("%%%") && take(line, "%%");
    std::size_t end = 0;
    for (bool quoted = false; end < line.size() && (line[end] != '%' || quoted); end += line[end] == '\\' ? 2 : 1) {
      if (line[end] == '"') quoted = !quoted && !is_field(line) && contains(line.substr(end + 1), "\"");
    }
    if (line.find_first_not_of("% \t", end) != std::string_view::npos && !line.starts_with("%abc"))
      left_out.insert("comments");
    line = trim(line.substr(0, end));
    if (line.empty()) continue;
    const char field = directive ? 'I' : is_field(line) ? line[0] : '\0';
    if (field && !directive) line = trim(line.substr(2));
    Line* const last = lines.empty() ? nullptr : &lines.back();
    const bool words_go_on = last && last->field == 'w' && field == 'w' && last->text.ends_with('\\');
    if (words_go_on) last->text.pop_back();
    if (words_go_on || (last && last->field && field == '+')) {
      last->text.append(" ").append(line);
    } else {
      lines.push_back({number, field, std::string(line), std::exchange(blank, false)});
    }
  }
  return lines;
}

class TuneReader {
 public:
  explicit TuneReader(Dialect dialect) : dialect_(std::move(dialect)), opening_(dialect_) {}

  void read(const Line& line) {
    dialect_.line = line.number;
    try {
      if (line.field) return read_field(line.field, line.text);
      read_music(line.text);
    } catch (const Error& error) {
      throw Error((dialect_.findings && !line.field ? voice().position() : Position{line.number, ""}).text() +
                  error.what());
    }
  }

  int bars() const { return dialect_.bars; }

  Score finish() {
    try {
      std::vector<TuneVoice> voices;
      int slurs = 0;
      for (auto& [id, voice] : voices_)
        voices.push_back({id, voice.part, voice.merge, voice.has_clef(), voice.finish(slurs)});
      lay_out(score_, std::move(voices), layout_);
      normalize(score_);
    } catch (const Error& error) {
      throw Error(concat("the tune that ends on line ", dialect_.line, ": ", error.what()));
    }
    print_accidentals(score_);
    score_.left_out = std::move(dialect_.left_out);
    return std::move(score_);
  }

 private:
  // Fields apply to every voice until the first music, or the first V: after K:.
  VoiceReader& voice() { return current_ ? *current_ : opening_; }

  void end_header() {
    if (!std::exchange(in_header_, false)) return;
    const std::optional<Meter> meter = opening_.meter();
    if (!has_unit_) opening_.unit = {1, meter && meter->length() < Fraction(3, 4) ? 16 : 8};
    if (!tempo_.empty()) read_tempo(tempo_);
  }

  void start_voices() {
    if (current_) return;
    end_header();
    for (const std::string& field : declared_) choose_voice(field);
    if (!voices_.empty()) current_ = &voices_.front().second;
  }

  void choose_voice(std::string_view field) {
    const std::string_view id = field.substr(0, field.find_first_of(" \t"));
    auto found = std::ranges::find(voices_, id, [](const auto& voice) { return voice.first; });
    if (found == voices_.end()) {
      check_staff_count(count_of(voices_) / 8);
      found = voices_.emplace(voices_.end(), id, opening_);
      found->second.skip_to(joining_bar_);
      for (Direction& direction : std::exchange(first_directions_, {})) found->second.add(std::move(direction));
    }
    current_ = &found->second;
    current_->set(parse_voice(field.substr(id.size())));
  }

  void add(Direction::Kind kind, std::string_view text) {
    const Direction direction{0, kind, unescaped(text), true};
    if (!direction.text.empty()) current_ ? current_->add(direction) : first_directions_.push_back(direction);
  }

  void read_music(std::string_view text) {
    const bool continued = text.ends_with('\\');
    std::set<VoiceReader*> seen;
    while (!(text = text.substr(std::min(text.size(), current_ ? 0 : text.find_first_not_of(' ')))).empty()) {
      if (text.size() > 2 && text[0] == '[' && text[2] == ':' && std::isalpha(static_cast<unsigned char>(text[1]))) {
        const std::size_t end = text.find(']');
        if (end == std::string_view::npos) throw Error("An inline field has no closing \"]\".");
        end_header();
        read_field(text[1], trim(text.substr(3, end - 3)));
        text.remove_prefix(end + 1);
        continue;
      }
      start_voices();
      if (!current_) choose_voice("1");
      has_music_ = true;
      if (seen.insert(current_).second) current_->start_line();
      current_->read_music(text);
    }
    for (VoiceReader* voice : seen) voice->end_line(continued);
  }

  void read_field(char field, std::string_view value) {
    if (field == 'K') {
      end_header();
      voice().set(parse_key(value, voice().key()));
    } else if (field == 'M') {
      voice().set_meter(parse_meter(value));
    } else if (field == 'L') {
      voice().unit = parse_unit(value);
      has_unit_ = true;
    } else if (field == 'V' && in_header_) {
      declared_.emplace_back(value);
    } else if (field == 'V') {
      start_voices();
      choose_voice(value);
    } else if (field == 'Q') {
      in_header_ ? void(tempo_ = value) : read_tempo(value);
    } else if (field == 'w') {
      voice().read_words(value);
    } else if (field == 'I') {
      read_directive(value);
    } else if (field == 'U' && contains(value, "=")) {
      const std::string_view name = trim(value.substr(value.find('=') + 1));
      dialect_.symbols[value[0]] = name.size() > 2 && name[0] == name.back() ? name.substr(1, name.size() - 2) : name;
    } else if ((field == 'P' && !in_header_) || (field == 'T' && has_music_)) {
      add(field == 'P' ? Direction::Kind::rehearsal : Direction::Kind::words, value);
    } else if (field == 'T' && score_.title.empty()) {
      score_.title = unescaped(value);
    } else if (field == 'C' && score_.composer.empty()) {
      score_.composer = unescaped(value);
    } else if (field < 'A' || field > 'Z' || field == 'U') {
      dialect_.left_out.insert(concat(field, ": lines"));
    } else if ((field != 'X' || value != "1") && (field == 'W' || !value.empty())) {
      score_.remarks.push_back({std::string(1, field), unescaped(value)});
    }
  }

  void read_tempo(std::string_view value) {
    std::string figures;
    for (bool quoted = false; !value.empty(); quoted = !quoted) {
      const std::string_view piece = value.substr(0, value.find('"'));
      quoted ? add(Direction::Kind::words, piece) : void(figures += piece);
      value.remove_prefix(std::min(value.size(), piece.size() + 1));
    }
    if (const std::optional<Tempo> tempo = parse_tempo(figures, voice().unit)) {
      voice().set_tempo(*tempo);
    } else {
      add(Direction::Kind::words, figures);
    }
  }

  // Voices that were off the page have been silent. A score has one set of staves, so the fullest layout holds.
  void change_staves(std::string_view layout) {
    if (!layout_.empty() && has_music_) dialect_.left_out.insert("a change of staves");
    if (layout.size() > layout_.size() || !has_music_) layout_ = layout;
    for (const auto& [id, voice] : voices_) joining_bar_ = std::max(joining_bar_, voice.bar());
    for (auto& [id, voice] : voices_) voice.skip_to(joining_bar_);
  }

  void read_directive(std::string_view text) {
    const std::vector<std::string_view> words = split(text, ' ');
    if (take(text, "score") || take(text, "staves")) {
      change_staves(text);
    } else if (take(text, "linebreak")) {
      dialect_.lines_break = contains(text, "<EOL>");
    } else if (take(text, "propagate-accidentals")) {
      using enum Dialect::Reach;
      dialect_.accidentals = trim(text) == "not" ? note : trim(text) == "octave" ? octave : every_octave;
    } else if (words.size() == 3 && words[0] == "MIDI" && words[1] == "program") {
      voice().part.program = std::clamp(leading_int(words[2]).value_or(0), 0, 127) + 1;
    } else if (!text.starts_with("abc-") && !text.starts_with("decoration")) {
      dialect_.left_out.insert("%% directives");
    }
  }

  Dialect dialect_;
  VoiceReader opening_;
  std::list<std::pair<std::string, VoiceReader>> voices_;
  VoiceReader* current_ = nullptr;
  std::vector<std::string> declared_;
  std::vector<Direction> first_directions_;
  std::string layout_, tempo_;
  int joining_bar_ = 0;  // Where a new voice starts.
  bool in_header_ = true, has_unit_ = false, has_music_ = false;
  Score score_;
};

using Lines = std::vector<const Line*>;

// The file's header, then each tune. A blank line ends a tune, unless music follows: people also leave them within one.
std::vector<Lines> records_of(const std::vector<Line>& lines, std::set<std::string>& left_out) {
  std::vector<Lines> records(1);
  bool has_key = false, has_music = false, ended = true;
  for (const Line& line : lines) {
    ended = ended || (line.after_blank && (has_music || !line.field));
    const bool in_header = !has_key && &line != &lines.back() && (&line)[1].field && (&line)[1].field != 'X';
    if (!line.field && (ended || in_header) && !looks_like_music(line.text)) {
      left_out.insert("text between tunes");
      continue;
    }
    const bool first = records.size() == 1;
    if (line.field == 'X' || (line.field == 'T' && ended && (has_music || first)) || (first && line.field == 'K')) {
      records.emplace_back();
      has_key = has_music = ended = false;
    }
    if (first && !line.field) throw Error(concat("line ", line.number, ": There is music before any X: or K: line."));
    if (!line.field) ended = false;
    has_key = has_key || line.field == 'K';
    has_music = has_music || !line.field;
    records.back().push_back(&line);
  }
  if (records.size() == 1) throw Error("There is no tune: each starts with an X: line.");
  if (count_of(records[0]) > kMostHeaderLines)
    throw Error(concat("The file's header has more than ", kMostHeaderLines, " lines."));
  return records;
}

}  // namespace
}  // namespace primavista::abc

namespace primavista {

std::vector<Score> read_abc(std::string_view text, std::vector<std::string>* skipped, Findings* findings) {
  abc::Dialect dialect;
  dialect.findings = findings;
  dialect.words_follow_lines = !text.starts_with("%abc-2.") || text.starts_with("%abc-2.0");
  std::set<std::string> left_out;
  // Tunes that are copied from the web come with no-break spaces.
  const std::vector<abc::Line> lines = abc::lines_of(replaced(text, "\xC2\xA0", " "), left_out);
  const std::vector<abc::Lines> records = abc::records_of(lines, left_out);
  std::vector<Score> tunes;
  std::vector<std::string> faults;
  for (const abc::Lines& record : std::span(records).subspan(1)) {
    abc::TuneReader tune(dialect);
    try {
      for (const abc::Line* line : records[0]) tune.read(*line);
      for (const abc::Line* line : record) tune.read(*line);
      tunes.push_back(tune.finish());
    } catch (const Error& error) {
      if (!skipped || tune.bars() > kMostStaffBars) throw;
      faults.emplace_back(error.what());
    }
    dialect.bars = tune.bars();
  }
  if (tunes.empty()) throw Error(faults[0]);
  if (skipped) *skipped = std::move(faults);
  tunes[0].left_out.merge(left_out);
  return tunes;
}

}  // namespace primavista
