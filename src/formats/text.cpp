#include "formats/text.h"

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>

#include "base/files.h"
#include "formats/limits.h"

namespace primavista {

std::string read_score_file(const std::filesystem::path& path) {
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(path, unknown); !unknown && size > kMostBytes) {
    throw Error(concat(path.string(), " is larger than ", kMostBytes >> 20, " MB."));
  }
  return read_file(path);
}

std::string_view checked_text(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos)
    throw Error("This is not plain text. If it is UTF-16, save it as UTF-8.");
  take(bytes, "\xEF\xBB\xBF");
  return bytes;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

bool is_utf8(std::string_view bytes) { return pugi::as_utf8(pugi::as_wide(std::string(bytes))) == bytes; }

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string utf8_of(char32_t code) { return pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code))); }

std::string plain_text(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c >= ' ' && c < 0x80; })) return std::string(bytes);
  std::wstring text = is_utf8(bytes) ? pugi::as_wide(std::string(bytes)) : std::wstring(bytes.begin(), bytes.end());
  for (wchar_t& c : text) {
    if (c < 0) c &= 0xFF;
    if (c < ' ' || (c >= 0xD800 && c < 0xE000) || c == 0xFFFE || c == 0xFFFF || c > 0x10FFFF) c = ' ';
  }
  return pugi::as_utf8(text);
}

}  // namespace primavista
