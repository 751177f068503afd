#include "support.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "engrave/augment.h"
#include "score/walk.h"

namespace primavista {
namespace {

std::string text_of(Fraction time) {
  return time.denominator() == 1 ? concat(time.numerator()) : concat(time.numerator(), '/', time.denominator());
}

std::string text_of(const Pitch& pitch) {
  return concat("CDEFGAB"[pitch.step()], std::string(std::abs(pitch.alter), pitch.alter > 0 ? '#' : 'b'),
                pitch.octave());
}

}  // namespace

Score kern(const std::string& text) {
  std::string header = "**kern", lines = text;
  for (auto spines = std::ranges::count(text.substr(0, text.find(' ')), '&'); spines > 0; --spines)
    header += "\t**kern";
  std::ranges::replace(lines, ' ', '\n');
  std::ranges::replace(lines, '&', '\t');
  std::ranges::replace(lines, '+', ' ');
  return read_score(concat(header, '\n', lines, '\n'), Format::kern);
}

Score kern_melody(const std::string& text) { return kern("*clefG2 " + text); }

std::string notes_of(const Score& score) {
  std::string text;
  for (int staff = 0; staff < score.staff_count(); ++staff) {
    std::vector<std::tuple<int, Fraction, int, Pitch, Fraction>> notes;
    for_each_event(score, [&](const Event& event, Place place) {
      if (place.staff != staff) return;
      for (const Note& note : event.notes)
        notes.emplace_back(place.bar, event.onset, event.is_grace() ? place.index : 1000, note.pitch, event.length);
    });
    std::ranges::sort(notes);
    if (staff > 0) text += " |";
    for (const auto& [bar, onset, order, pitch, length] : notes)
      text += concat(' ', text_of(pitch), ':', text_of(length));
  }
  return std::string(trim(text));
}

std::vector<std::string> timeline_of(const Score& score) {
  std::vector<std::string> lines;
  for (int bar = 0; bar < count_of(score.bars); ++bar)
    lines.push_back(concat("bar ", bar, " lasts ", text_of(score.bars[bar].length)));
  for_each_event(score, [&](const Event& event, Place place) {
    for (const Note& note : event.notes) {
      lines.push_back(concat("bar ", place.bar, " staff ", place.staff + note.staff_shift, " at ", text_of(event.onset),
                             ' ', text_of(note.pitch), ':', text_of(event.length), note.tie_start ? " tied" : ""));
    }
  });
  std::ranges::sort(lines);
  return lines;
}

Score random_score(std::uint64_t seed) {
  Random random(seed);
  return vary_music(read_score(kRoot / "examples/minuet.krn"), random);
}

Engraver& engraver() {
  static Engraver shared;
  return shared;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "primavista-XXXXXX";
  if (!mkdtemp(name.data())) throw Error("Cannot make a temporary folder.");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace primavista
