// One note or rest of **kern, such as "(8.cc#L".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/findings.h"
#include "score/rhythm.h"

namespace primavista {

struct KernNote {
  Event event;  // With one note, or none for a rest. Onset, beams and slurs are not set.
  bool has_value = false;
  int beam_change = 0;  // Beams opened less beams closed.
  bool hooked = false;  // It has a part beam.
  int slur_starts = 0;
  int slur_stops = 0;
};

// The signs that a file declares for notes printed on the staff above or below.
struct KernStaffSigns {
  char above = 0;
  char below = 0;
};

// Nothing, for signs that hold neither a pitch nor a rest nor a duration.
std::optional<KernNote> parse_kern_note(std::string_view text, KernStaffSigns signs);

// The signs in a token that parse_kern_note() passes over.
std::string unread_kern_signs(std::string_view text, KernStaffSigns signs);

// What Transcoda refuses in a corpus, though it can be read.
void check_kern_token(std::string_view token, const Position& position, Findings& findings);

// Gives each event the value that its token will be read as.
void respell_for_kern(Voice& voice);

// Printed accidentals are forced, so only courtesy ones should be set.
std::string kern_token(const Event& event, const Beams& beams);

std::string kern_duration(Fraction length);

}  // namespace primavista
