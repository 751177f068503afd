// How time is written: note values, beams and tuplet groups.
#pragma once

#include <vector>

#include "primavista/score.h"

namespace primavista {

inline constexpr int kLongestValue = -3;  // A maxima.
inline constexpr int kShortestValue = 10;
inline constexpr int kMostDots = 4;
inline constexpr Tuplet kTremoloPair = {2, 1};

// What is left of a number when every factor 2 is taken out. A time whose denominator leaves 3 falls within a triplet.
int odd_part(std::int64_t number);
inline int odd_part(Tuplet tuplet) { return odd_part(Fraction(tuplet.actual, tuplet.normal).numerator()); }

// The usual way to write a positive length: plain, dotted, or else under a tuplet.
NoteValue value_for(Fraction length);

// The same, for a length known to be written without dots.
NoteValue undotted_value_for(Fraction length);

// Undotted values that add up to `length`, longest first, all under the tuplet that it needs, if any.
// A tuplet has at least two: some programs never close a group of one.
std::vector<NoteValue> rests_for(Fraction length);

// Adds an event whose length outside its tuplet is `written`, as several tied ones if no one value has that length.
void append_tied(Voice& voice, Event event, Fraction written);

Event bar_rest(Fraction length);

// Adds an event to the wanted voice or, if that is still sounding, to the next one that is free. Returns the voice.
Voice& add_event(StaffBar& bar, Event event, int wanted_voice);

// Sets where tuplet groups start and stop, from the values alone.
void group_tuplets(Voice& voice);

// Cuts beams that lead nowhere or that a note has too few flags for.
void trim_beams(Voice& voice);

// Beams notes beat by beat.
void beam_by_beat(Voice& voice, Fraction beat);

struct Beams {
  int before = 0;  // Beams shared with the previous note.
  int after = 0;
  int hooks = 0;  // Part beams.
  bool hooks_forward = false;
};
Beams beams_at(const Voice& voice, int index);

// A rest within a beam needs no mark. One that a beam starts on has a positive `beams_to_next`, and one that it ends on
// a negative one: the beams that reach it. beams_at() passes over both; this gives each event's beams with them.
std::vector<Beams> beams_over_rests(const Voice& voice);

// Brings a voice to that form from the files' own, where `beams_to_next` leads to the next note or rest, and is
// negative on a rest that says nothing about beams.
void settle_beams_over_rests(Voice& voice);

}  // namespace primavista
