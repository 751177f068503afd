// One voice of an ABC tune, from its lines of music and words to its bars.
#pragma once

#include <deque>
#include <map>

#include "formats/abc_fields.h"
#include "formats/findings.h"

namespace primavista::abc {

// What the voices of a tune share.
struct Dialect {
  enum class Reach : std::uint8_t { note, octave, every_octave };
  Reach accidentals = Reach::every_octave;
  bool lines_break = true;
  bool words_follow_lines = true;  // Before ABC 2.1, a w: line belongs to the one line of music above it.
  std::map<char, std::string> symbols = {{'~', "roll"},    {'H', "fermata"}, {'J', "slide"},        {'L', "accent"},
                                         {'M', "mordent"}, {'O', "coda"},    {'P', "pralltriller"}, {'R', "roll"},
                                         {'S', "segno"},   {'T', "trill"},   {'u', "upbow"},        {'v', "downbow"},
                                         {'.', "staccato"}};
  std::set<std::string> left_out = {};
  Findings* findings = nullptr;
  int line = 0;
  int bars = 0;  // Of the whole file so far.
};

class VoiceReader {
 public:
  explicit VoiceReader(Dialect& dialect) : dialect_(&dialect) {}

  void set(const Settings& settings);
  void set_meter(std::optional<Meter> meter);
  void set_tempo(const Tempo& tempo) { frame().tempo = tempo; }
  void add(Direction direction) { next_.directions.push_back(std::move(direction)); }

  // Reads music from the start of `text`, and stops at the end or before an inline field.
  void read_music(std::string_view& text);
  void start_line();
  void end_line(bool continued);
  void skip_to(int bar);
  void read_words(std::string_view text);

  // Bars of one staff each. Its slurs take the numbers after `slurs`.
  std::vector<Bar> finish(int& slurs);

  Position position() const { return {dialect_->line, std::to_string(bar_ + 1)}; }
  int bar() const { return bar_; }
  const Key& key() const { return key_; }
  const std::optional<Meter>& meter() const { return meter_; }
  bool has_clef() const { return clef_.has_value(); }

  Fraction unit = {1, 8};
  Part part;
  bool merge = false;

 private:
  // Lengths are final only once the next note is read, so onsets wait for finish().
  struct Item {
    Event event;  // Its length is as written, outside any tuplet. A rest that is hidden only takes time.
    std::vector<Direction> directions;
    std::optional<Clef> clef;
    HeadShape head = HeadShape::oval;
    int bar = 0;
    int layer = 0;  // Each & in a bar starts another.
    int slur_starts = 0;
    int slur_stops = 0;
  };
  struct OpenTuplet {
    Tuplet ratio;
    int notes_left = 0;
  };
  // What the next note of a layer joins.
  struct Layer {
    std::optional<std::size_t> last;
    std::optional<std::size_t> last_grace;
  };

  Bar& frame();
  bool bar_is_empty() const { return items_.empty() || items_.back().bar != bar_ || items_.back().layer != layer_; }
  void close_bar(Barline barline);
  void stray(std::string_view sign);

  void read_barline(std::string_view& text);
  void read_ending(std::string_view& text);
  void read_overlay(std::string_view& text);
  void read_quoted(std::string_view& text);
  void read_decoration(std::string_view& text);
  void decorate(std::string_view name);
  void read_tuplet(std::string_view& text);
  void read_broken_rhythm(std::string_view& text);
  void read_graces(std::string_view& text);
  void read_chord(std::string_view& text);
  void read_bar_rests(std::string_view& text);
  Fraction read_note(std::string_view& text);
  void add_item(Fraction length);
  void place(Item& item, Bar& bar, Fraction& now, const std::optional<Meter>& meter, bool alone);

  Dialect* dialect_;
  Key key_;
  std::optional<Meter> meter_;
  std::optional<Clef> clef_;
  int octave_ = 0;

  std::deque<Item> items_;
  std::vector<Bar> bars_;
  std::vector<Position> positions_;
  int bar_ = 0;
  int layer_ = 0;
  Item next_;  // Gathers what stands before a note.
  std::map<int, Layer> layers_;
  std::map<int, int> accidentals_;
  std::vector<OpenTuplet> tuplets_;
  Fraction broken_ = 1;
  Grace grace_ = Grace::none;
  std::array<std::optional<std::size_t>, 2> beamed_;  // The note, and the grace note, that no space has yet followed.
  std::optional<std::pair<int, Fraction>> overlay_;   // The bar and the time of an open "(&".
  std::vector<int> ending_;
  bool break_pending_ = false;
  bool continued_ = false;

  std::size_t line_start_ = 0, words_start_ = 0, words_end_ = 0;  // Among the items.
  int verse_ = 0;
  std::map<int, bool> hyphens_;  // By verse: whether its last syllable ended with one.
};

}  // namespace primavista::abc
