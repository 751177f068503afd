// Text as the readers take it apart, and as the writers pass it on.
#pragma once

#include "base/text.h"

namespace primavista {

// Removes `prefix`, if `text` starts with it.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes the first line and its ending, which may be LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

std::string lower_case(std::string_view text);
std::string utf8_of(char32_t code);

// A title, a syllable or the like, as UTF-8 with no control characters. Bytes that are not UTF-8 are Latin-1, as in the
// older ABC and Humdrum standards.
std::string plain_text(std::string_view bytes);

}  // namespace primavista
