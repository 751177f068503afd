#pragma once

#include <functional>
#include <vector>

#include "layout/systems.h"
#include "primavista/reader.h"
#include "reader/reading.h"
#include "words/sheet_words.h"

namespace primavista {

// A page of music as it was printed: an image of an open book has two.
struct Sheet {
  InkFrame frame;
  float space_px = 0;               // In the image.
  bool has_staves = false;          // With notes, even if those are too doubtful to be kept.
  std::vector<Reading> systems;     // Those that hold notes or rests.
  std::vector<Omission> omissions;  // In pixels of the ink.
  SheetWords words = {};
};

struct PageTools {
  const Networks& networks;
  int threads = 1;
  std::function<void(float share)> progress = [](float) {};
  bool text = false;
  // Shown each sheet's layout, even where it holds no music.
  std::function<void(const InkPage&, const Layout&)> inspect = {};
};

// Layout, spotting and interpreting, whichever way up the page is.
// The result does not depend on the number of threads.
std::vector<Sheet> read_page(const PageTools& tools, const Image& image);
std::vector<Sheet> read_region(const PageTools& tools, const Image& image, const Region& region);

}  // namespace primavista
