#pragma once

#include <cstdint>
#include <filesystem>

#include "primavista/image.h"

namespace primavista {

void save_png(const std::filesystem::path& path, const void* pixels, int width, int height, int channels);

// A pixel is one grey byte, or three of red, green and blue.
template <class Pixel>
void save_png(const std::filesystem::path& path, const Grid<Pixel>& image) {
  save_png(path, image.values.data(), image.width, image.height, sizeof(Pixel));
}

}  // namespace primavista
