#include "primavista/formats.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/text.h"
#include "formats/kern.h"
#include "formats/musicxml.h"

namespace primavista {

Format format_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".krn" || extension == ".kern") return Format::kern;
  if (extension == ".musicxml" || extension == ".xml") return Format::musicxml;
  throw Error(concat("Cannot tell the format of ", path.string(), ": name it .krn or .musicxml."));
}

std::string_view extension_of(Format format) { return format == Format::kern ? ".krn" : ".musicxml"; }

Score read_score(std::string_view text, Format format) {
  return format == Format::kern ? read_kern(text) : read_musicxml(text);
}

Score read_score(const std::filesystem::path& path) {
  const Format format = format_of(path);
  const std::string text = read_file(path);
  try {
    return read_score(text, format);
  } catch (const Error& error) {
    throw Error(concat(path.string(), ": ", error.what()));
  }
}

std::string write_score(const Score& score, Format format) {
  return format == Format::kern ? write_kern(score) : write_musicxml(score);
}

std::set<std::string> losses_in(const Score& score, Format format) {
  return format == Format::kern ? kern_losses(score) : std::set<std::string>();
}

}  // namespace primavista
