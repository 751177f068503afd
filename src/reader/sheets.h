#pragma once

#include "reader/page.h"

namespace primavista {

// A sheet, and what it was read from.
struct Attempt {
  InkPage ink;
  Layout layout;  // Its systems are the sheet's, one for one.
  Sheet sheet;
};

// Reads an image as if it were upright: one sheet, two for an open book, or none.
std::vector<Attempt> read_upright(const PageTools& tools, const Image& image, const InkFrame& frame);

}  // namespace primavista
