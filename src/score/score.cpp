#include "primavista/score.h"

#include <array>

namespace primavista {

int Pitch::midi() const {
  constexpr std::array kSemitones = {0, 2, 4, 5, 7, 9, 11};
  return 12 * (octave() + 1) + kSemitones[step()] + alter;
}

Fraction NoteValue::length() const {
  const Fraction plain = halvings < 0 ? Fraction(1 << -halvings) : Fraction(1, 1 << halvings);
  // Each dot adds half of what the one before it added.
  return plain * Fraction((2 << dots) - 1, 1 << dots) * Fraction(tuplet.normal, tuplet.actual);
}

int Clef::middle_line_degree() const {
  constexpr int kF3 = 24, kC4 = 28, kG4 = 32, kB4 = 34;
  if (sign == 'X') return kB4;
  const int named = sign == 'G' ? kG4 : sign == 'F' ? kF3 : kC4;
  return named + 2 * (3 - line) + 7 * octave;
}

int Score::staff_count() const {
  int count = 0;
  for (const Part& part : parts) count += part.staves;
  return count;
}

}  // namespace primavista
