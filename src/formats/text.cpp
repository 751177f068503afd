#include "formats/text.h"

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>

namespace primavista {

std::string_view take_line(std::string_view& text) {
  const auto* const end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string utf8_of(char32_t code) { return pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code))); }

std::string plain_text(std::string_view bytes) {
  std::wstring text = pugi::as_wide(std::string(bytes));
  if (pugi::as_utf8(text) != bytes) text.assign(bytes.begin(), bytes.end());
  for (wchar_t& c : text) {
    if (c < 0) c &= 0xFF;
    if (c < ' ' || (c >= 0xD800 && c < 0xE000) || c == 0xFFFE || c == 0xFFFF || c > 0x10FFFF) c = ' ';
  }
  return pugi::as_utf8(text);
}

}  // namespace primavista
