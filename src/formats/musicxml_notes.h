// Writes the <note> elements of one part.
#pragma once

#include <map>

#include "formats/musicxml_nodes.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista::musicxml {

class NoteWriter {
 public:
  NoteWriter(int first_staff, int staves, bool for_engraver)
      : first_staff_(first_staff), staves_(staves), for_engraver_(for_engraver) {}

  std::int64_t ticks(Fraction time) const { return time.numerator() * (4 * divisions / time.denominator()); }
  void write_event(const Event& event, const Beams& beams, Place place, int voice_number);
  void write_hidden_rest(Fraction length, int staff, int voice);

  Node measure;
  std::int64_t divisions = 0;

 private:
  int slur_number(int slur);
  void write_notations(Node notations, const Event& event);
  void write_lyrics(Node note, const Event& event) const;

  int first_staff_;
  int staves_;
  bool for_engraver_;
  std::map<int, int> open_slurs_;
};

}  // namespace primavista::musicxml
