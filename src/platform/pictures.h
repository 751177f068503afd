#pragma once

#include <filesystem>
#include <string>

#include "primavista/image.h"

namespace primavista {

// Whether a file begins as an image or a PDF does.
bool is_image_file(const std::filesystem::path& path);

// As Page::picture holds it.
std::string picture_of(const Image& image);

}  // namespace primavista
