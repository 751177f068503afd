#include "base/files.h"

#include <cerrno>
#include <fstream>
#include <sstream>

#include "base/text.h"
#include "primavista/error.h"

namespace primavista {
namespace {

[[noreturn]] void fail(std::string_view verb, const std::filesystem::path& path, std::error_code cause) {
  throw Error(concat("Cannot ", verb, " ", path.string(), ": ", cause.message(), "."));
}

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) fail("read", path, last_error());
  if (std::filesystem::is_directory(path)) fail("read", path, std::make_error_code(std::errc::is_a_directory));
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return std::move(bytes).str();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  // Renaming would replace a link, a pipe or a device, where the user meant to write through it.
  const auto status = std::filesystem::symlink_status(path);
  const bool in_place = std::filesystem::exists(status) && !std::filesystem::is_regular_file(status);
  const std::filesystem::path draft = in_place ? path.string() : path.string() + ".partial";
  std::ofstream out(draft, std::ios::binary);
  out << bytes;
  out.close();
  std::error_code cause = out ? std::error_code() : last_error();
  if (!cause && !in_place) std::filesystem::rename(draft, path, cause);
  if (!cause) return;
  std::error_code ignored;
  if (!in_place) std::filesystem::remove(draft, ignored);
  fail("write", path, cause);
}

}  // namespace primavista
