#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace primavista {

// Rows of values, top first, with no padding.
template <class T>
struct Grid {
  int width = 0;
  int height = 0;
  std::vector<T> values;

  Grid() = default;
  Grid(int columns, int rows, T fill = {})
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, fill) {}

  T* row(int y) { return values.data() + static_cast<std::size_t>(y) * width; }
  const T* row(int y) const { return values.data() + static_cast<std::size_t>(y) * width; }
  T& at(int x, int y) { return row(y)[x]; }
  const T& at(int x, int y) const { return row(y)[x]; }
};

// Grey levels: 0 is black.
using Image = Grid<std::uint8_t>;

// An image or PDF file, known by its content. Both the constructor and load() throw Error on bad input.
class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& path);  // "-" is standard input.

  int pages() const { return pages_; }
  std::string name_of(int page) const;  // For messages.

  // Upright and over white; pages count from 0. A PDF's page of any usual size is rendered at 300 dpi.
  Image load(int page = 0) const;

 private:
  std::filesystem::path path_;
  std::optional<std::string> piped_;  // What cannot be opened twice is kept.
  int pages_ = 1;
};

}  // namespace primavista
