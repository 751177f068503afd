// Scores from short texts, and short texts from scores.
#pragma once

#include "base/text.h"
#include "primavista/formats.h"
#include "score/walk.h"

namespace primavista {

inline const std::filesystem::path kRoot = PRIMAVISTA_ROOT;

inline std::string text_of(Fraction time) {
  return time.denominator() == 1 ? concat(time.numerator()) : concat(time.numerator(), '/', time.denominator());
}

inline std::string text_of(const Pitch& pitch) {
  return concat("CDEFGAB"[pitch.step()], std::string(std::abs(pitch.alter), pitch.alter > 0 ? '#' : 'b'),
                pitch.octave());
}

// **kern on one line: a space ends a line, "&" stands for a tab and "+" for the space within a chord.
// The first word decides the number of spines.
inline Score kern(const std::string& text) {
  std::string header = "**kern", lines = text;
  for (auto spines = std::ranges::count(text.substr(0, text.find(' ')), '&'); spines > 0; --spines)
    header += "\t**kern";
  std::ranges::replace(lines, ' ', '\n');
  std::ranges::replace(lines, '&', '\t');
  std::ranges::replace(lines, '+', ' ');
  return read_score(concat(header, '\n', lines, '\n'), Format::kern);
}

inline Score kern_melody(const std::string& text) { return kern("*clefG2 " + text); }

// Each staff's notes in the order of time, such as "C#4:1/4 D4:1/8 | G2:1/2". Grace notes have length 0.
inline std::string notes_of(const Score& score) {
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

// Each note with its bar and onset, and each bar's length.
inline std::vector<std::string> timeline_of(const Score& score) {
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

// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace primavista
