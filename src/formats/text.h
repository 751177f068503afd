// Text as the readers take it apart, and as the writers pass it on.
#pragma once

#include <algorithm>
#include <filesystem>

#include "base/text.h"

namespace primavista {

// Refuses a file past the limit before reading it.
std::string read_score_file(const std::filesystem::path& path);

// A text file without its byte-order mark. Throws Error for one that is not text.
std::string_view checked_text(std::string_view bytes);

template <class Names>
std::optional<int> index_in(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

// Such as "mf" or "sfz".
inline bool is_dynamic(std::string_view text) {
  return text.find_first_not_of("pmfsrz") == std::string_view::npos && !text.empty();
}

// Removes `prefix`, if `text` starts with it.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes the first line and its ending, which may be LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

bool is_utf8(std::string_view bytes);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::string lower_case(std::string_view text);
std::string utf8_of(char32_t code);

// A title, a syllable or the like, as UTF-8 with no control characters. Bytes that are not UTF-8 are Latin-1, as in the
// older ABC and Humdrum standards.
std::string plain_text(std::string_view bytes);

}  // namespace primavista
