// The only user of a zip library, so that a build without one can leave this file out.
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <memory>
#include <pugixml.hpp>

#include "formats/limits.h"
#include "formats/musicxml.h"

namespace primavista {
namespace {

constexpr const char* kContainer = "META-INF/container.xml";

void check(bool done, archive* zip) {
  const char* const cause = archive_error_string(zip);
  if (!done) throw Error(concat("This is not a sound .mxl archive (", cause ? cause : "it is cut short", ")."));
}

std::string extract(std::string_view bytes, std::string_view name) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  check(archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) == ARCHIVE_OK, zip.get());
  // A name outside ASCII cannot be had in every locale. Such a score is the first entry that has none.
  const bool ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
    check(status == ARCHIVE_OK || status == ARCHIVE_WARN, zip.get());
    const char* const path = archive_entry_pathname(entry);
    if (path ? name != path : ascii) continue;
    std::string content, block(1 << 16, '\0');
    for (la_ssize_t size = 0; (size = archive_read_data(zip.get(), block.data(), block.size())) != 0;) {
      check(size > 0, zip.get());
      content.append(block, 0, size);
      if (content.size() > kMostBytes || archive_entry_size(entry) > static_cast<la_int64_t>(kMostBytes)) {
        throw Error(concat("It expands to more than ", kMostBytes >> 20, " MB."));
      }
    }
    return content;
  }
  throw Error(concat("The archive holds no ", name, "."));
}

}  // namespace

std::string unpack_mxl(std::string_view bytes) {
  pugi::xml_document container;
  const std::string text = extract(bytes, kContainer);
  container.load_buffer(text.data(), text.size());
  const pugi::xml_attribute path =
      container.first_element_by_path("container/rootfiles/rootfile").attribute("full-path");
  if (!path) throw Error(concat(kContainer, " names no score."));
  return extract(bytes, path.value());
}

std::string pack_mxl(std::string_view musicxml) {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_per_block(zip.get(), 0);
  const auto append = [](archive*, void* out, const void* data, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_zip_set_compression_store(zip.get());
  check(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK, zip.get());
  const auto add = [&](const char* name, std::string_view content) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name);
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    check(archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK &&
              archive_write_data(zip.get(), content.data(), content.size()) >= 0 &&
              archive_write_finish_entry(zip.get()) == ARCHIVE_OK,
          zip.get());
  };
  add("mimetype", "application/vnd.recordare.musicxml");
  archive_write_zip_set_compression_deflate(zip.get());
  add(kContainer, R"(<?xml version="1.0" encoding="UTF-8"?>
<container><rootfiles><rootfile full-path="score.musicxml" media-type="application/vnd.recordare.musicxml+xml"/></rootfiles></container>
)");
  add("score.musicxml", musicxml);
  check(archive_write_close(zip.get()) == ARCHIVE_OK, zip.get());
  return bytes;
}

}  // namespace primavista
