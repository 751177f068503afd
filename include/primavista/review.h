// What was read, tied to where it was read from.
#pragma once

#include <string>

#include "primavista/reader.h"

namespace primavista {

// Every system, staff, bar and note, with its box and confidence. docs/transcription.schema.json describes it.
std::string write_json(const Transcription& transcription);

// One page that needs no other file: each bar beside its piece of Page::picture, the doubtful ones first.
std::string write_html(const Transcription& transcription);

}  // namespace primavista
