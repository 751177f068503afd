#pragma once

#include <functional>
#include <vector>

#include "primavista/reader.h"
#include "reader/reading.h"

namespace primavista {

// A page of music as it was printed: an image of an open book has two.
struct Sheet {
  InkFrame frame;
  std::vector<Reading> systems;     // Those that hold notes or rests.
  std::vector<Omission> omissions;  // In pixels of the ink.
};

struct PageTools {
  const Networks& networks;
  int threads = 1;
  std::function<void(float share)> progress = [](float) {};
};

// Layout, spotting and interpreting, whichever way up the page is. Nothing, if it holds no music.
// The result does not depend on the number of threads.
std::vector<Sheet> read_page(const PageTools& tools, const Image& image);
std::vector<Sheet> read_region(const PageTools& tools, const Image& image, const Region& region);

}  // namespace primavista
