// The one score model. Every format is a reader or a writer against it.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "primavista/fraction.h"

namespace primavista {

// A spelled, sounding pitch.
struct Pitch {
  int degree = 28;  // Letter names counted from C0: middle C is 28.
  int alter = 0;    // Semitones.

  constexpr int step() const { return ((degree % 7) + 7) % 7; }  // 0 is C.
  constexpr int octave() const { return (degree - step()) / 7; }
  int midi() const;
  auto operator<=>(const Pitch&) const = default;
};

// Where something that was read lies in its image, in pixels. Music from a file of notes has no page.
struct Region {
  int page = -1;  // Among all the pages given, from 0.
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;
};

enum class HeadShape : std::uint8_t { oval, cross, diamond, slash, triangle };

enum class Accidental : std::uint8_t { none, sharp, flat, natural, double_sharp, double_flat };

struct Note {
  Pitch pitch;
  Accidental accidental = Accidental::none;  // As printed.
  bool tie_start = false;
  bool tie_stop = false;
  int staff_shift = 0;  // Printed this many staves below its voice's own.
  HeadShape head = HeadShape::oval;
  Region region = {};    // Of its head.
  float confidence = 1;  // The chance that it was read rightly.
};

// `actual` notes in the time of `normal`.
struct Tuplet {
  int actual = 1;
  int normal = 1;
  bool operator==(const Tuplet&) const = default;
};

// A duration as it is written.
struct NoteValue {
  int halvings = 2;  // Of a whole note: -1 is a breve, 2 a quarter, 3 an eighth.
  int dots = 0;
  Tuplet tuplet = {};

  Fraction length() const;
  int flags() const { return halvings > 2 ? halvings - 2 : 0; }
  bool operator==(const NoteValue&) const = default;
};

enum class Stem : std::uint8_t { automatic, up, down };
enum class Grace : std::uint8_t { none, slashed, plain };

enum class Mark : std::uint8_t {
  staccato,
  staccatissimo,
  accent,
  marcato,
  tenuto,
  breath,
  fermata,
  trill,
  mordent,
  inverted_mordent,
  turn,
  inverted_turn,
  arpeggio,
  up_bow,
  down_bow,
  harmonic,
  roll,  // The Irish roll, `~` in ABC.
};
inline constexpr int kMarkCount = 17;

struct Syllable {
  std::string text;
  int verse = 1;
  bool hyphen_before = false;
  bool hyphen_after = false;
  bool extended = false;  // A line carries it over the next notes.
};

// A note, a chord or a rest.
struct Event {
  Fraction onset;   // From the start of the bar.
  Fraction length;  // Time taken: 0 for a grace note, the whole bar for a bar rest.
  NoteValue value;
  std::vector<Note> notes;  // Lowest first; none for a rest.
  Stem stem = Stem::automatic;
  Grace grace = Grace::none;
  bool bar_rest = false;
  bool cue = false;
  bool hidden = false;
  int beams_to_next = 0;  // To the voice's next note. Grace notes are beamed among themselves.
  bool tuplet_start = false;
  bool tuplet_stop = false;
  bool tuplet_shown = true;
  int tremolo_strokes = 0;  // Under a 2:1 tuplet, they join two alternating events.
  std::bitset<kMarkCount> marks;
  std::vector<int> slur_starts;  // Each slur has a number that no other in the score has.
  std::vector<int> slur_stops;
  std::vector<Syllable> lyrics;
  std::vector<std::string> other_marks;  // That Mark lacks, as ABC names them: "slide", or "3" for a finger.
  Region region = {};

  bool is_rest() const { return notes.empty(); }
  bool is_grace() const { return grace != Grace::none; }
  Fraction end() const { return onset + length; }
  bool has(Mark mark) const { return marks[static_cast<std::size_t>(mark)]; }
  void add(Mark mark) { marks.set(static_cast<std::size_t>(mark)); }
};

// Events in order, none overlapping. Time between them is silent and unprinted.
using Voice = std::vector<Event>;

struct Clef {
  char sign = 'G';  // G, F, C, or X for percussion.
  int line = 2;     // From the bottom.
  int octave = 0;   // -1 for the tenor's G clef.

  int middle_line_degree() const;
  bool operator==(const Clef&) const = default;
};

template <class T>
struct Change {
  Fraction onset;
  T to;
};

struct Direction {
  enum class Kind : std::uint8_t {
    dynamic,
    words,
    crescendo,
    diminuendo,
    hairpin_end,
    pedal_down,
    pedal_up,
    segno,
    coda,
    chord_symbol,  // In ASCII, as ABC writes it: "F#m7/A", "Bbmaj7".
    rehearsal,     // The letter of a section.
  };
  Fraction onset;
  Kind kind = Kind::words;
  std::string text = {};  // Of a dynamic, a chord symbol, a rehearsal mark or words.
  bool above = false;
};

// What one staff holds in one bar. Clef, key and octave line last until they are changed.
struct StaffBar {
  std::vector<Voice> voices;
  std::vector<Change<Clef>> clefs;
  std::vector<Change<int>> octave_lines;  // Octaves by which notes sound above where they are printed.
  std::optional<int> key;                 // Sharps, or flats if negative.
  std::vector<Direction> directions;
  int repeats = 0;     // It is printed as a sign to repeat the last 1 or 2 bars. `voices` holds their notes.
  Region region = {};  // From barline to barline, and from the top line to the bottom one.
};

struct Meter {
  enum class Sign : std::uint8_t { numbers, common, cut, hidden };
  int beats = 4;
  int unit = 4;
  Sign sign = Sign::numbers;

  Fraction length() const { return {beats, unit}; }
  bool operator==(const Meter&) const = default;
};

// A metronome mark.
struct Tempo {
  Fraction beat = {1, 4};
  int per_minute = 120;
  bool shown = true;
  bool operator==(const Tempo&) const = default;
};

enum class Barline : std::uint8_t { single, double_thin, final, dashed, none };

struct Bar {
  std::vector<StaffBar> staves;  // Every staff of the score, top first.
  Fraction length;               // Differs from the meter's in a pickup or a cadenza.
  std::optional<Meter> meter;
  Barline barline = Barline::single;
  bool repeat_start = false;
  bool repeat_end = false;
  int ending = 0;      // The number of the ending that this bar lies under.
  int multi_rest = 0;  // This bar and the next ones, so many in all, are printed as one rest.
  bool new_system = false;
  bool new_page = false;
  bool doubtful = false;             // As read, it did not fit its meter.
  float confidence = 1;              // The chance that all its notes were read rightly.
  std::vector<int> further_endings;  // Its ending's other numbers: "1, 3" has 3 here.
  std::optional<Tempo> tempo;
};

struct Part {
  std::string name;
  int staves = 1;
  int transposition = 0;  // Semitones by which it is heard above its pitches: -2 for a clarinet in B flat.
  int program = 0;        // Its General MIDI instrument, from 1; 0 if not known.
};

// What a file says about a piece. A key of one letter is an ABC field, such as "R"; a longer one is a Humdrum reference
// record, such as "LYR" for the poet or "YEC" for the copyright.
struct Remark {
  std::string key;
  std::string text;
};

// One piece. A file or a page of several tunes is a list of scores.
struct Score {
  std::string title;
  std::string composer;
  std::vector<Part> parts;  // Top first; they share out each bar's staves in order.
  std::vector<Bar> bars;
  std::set<std::string> left_out = {};  // What its file had that this model cannot hold, as the format names it.
  std::vector<Remark> remarks = {};

  int staff_count() const;
};

}  // namespace primavista
