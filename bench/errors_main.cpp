// primavista-errors MODEL SET_DIR OUT_DIR
// Counts a set's wrong notes by stage and symbol. OUT_DIR gets a sheet of crops for each row, and faults.tsv to name
// them.
#include <iostream>
#include <map>

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "error_causes.h"
#include "platform/onnx_networks.h"
#include "platform/png.h"
#include "primavista/formats.h"
#include "reader/document.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

constexpr int kCropWidth = 256, kCropHeight = 160, kCropsAcross = 6, kMostCrops = 48;

// About ten staff spaces high, with a tick above and below the fault.
Image crop_of(const Image& page, const Region& region) {
  const float head = std::min(region.right - region.left, region.bottom - region.top), step = 11 * head / kCropHeight;
  Image crop(kCropWidth, kCropHeight, 128);
  for (int y = 2; y < kCropHeight - 2; ++y) {
    for (int x = 2; x < kCropWidth - 2; ++x) {
      const int right = x - kCropWidth / 2, down = y - kCropHeight / 2;
      const int column = nearest((region.left + region.right) / 2 + step * static_cast<float>(right)),
                row = nearest((region.top + region.bottom) / 2 + step * static_cast<float>(down));
      const bool tick = (std::abs(right) < 2 && std::abs(down) > kCropHeight / 2 - 12) ||
                        (std::abs(down) < 2 && std::abs(right) > kCropWidth / 2 - 12);
      if (!tick && column >= 0 && row >= 0 && column < page.width && row < page.height)
        crop.at(x, y) = page.at(column, row);
    }
  }
  return crop;
}

Image sheet_of(const std::vector<Image>& crops) {
  const int count = std::min(count_of(crops), kMostCrops);
  Image sheet(kCropsAcross * kCropWidth, (count + kCropsAcross - 1) / kCropsAcross * kCropHeight, 255);
  for (int i = 0; i < count; ++i) {
    for (int y = 0; y < kCropHeight; ++y)
      std::copy_n(crops[i * count_of(crops) / count].row(y), kCropWidth,
                  &sheet.at(i % kCropsAcross * kCropWidth, i / kCropsAcross * kCropHeight + y));
  }
  return sheet;
}

void add_sightings(const Networks& networks, const Image& image, int page, std::vector<Sighting>& sightings) {
  for (Sheet& sheet : read_page({networks, core_count(), [](float) {}, false}, image)) {
    sheet.frame.page = page;
    for (const Reading& system : sheet.systems) {
      for (const Symbol& symbol : system.symbols) {
        if (is_note(symbol.spot.family)) sightings.push_back({sheet.frame.in_image(system.box_of(symbol)), symbol});
      }
    }
  }
}

void run(const fs::path& model, const fs::path& set, const fs::path& out) {
  const std::unique_ptr<Networks> networks = load_networks(model);
  const std::set<fs::path> files(fs::directory_iterator(set), {});
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Image>> crops;
  std::string list = "stage\tsymbol\titem\tbar\tstaff\n";
  for (const fs::path& input : files) {
    const auto truth =
        std::ranges::find_if(files, [&](const fs::path& file) { return file != input && file.stem() == input.stem(); });
    if (truth == files.end() || !contains(".png .jpg .pdf", input.extension().string())) continue;
    ReadOptions options;
    options.text = false;
    Document document(*networks, options);
    std::vector<Image> pages;
    std::vector<Sighting> sightings;
    for (const ImageFile file(input); count_of(pages) < file.pages();) {
      document.add_page(pages.emplace_back(file.load(count_of(pages))), {input.string()});
      add_sightings(*networks, pages.back(), count_of(pages) - 1, sightings);
    }
    const Score read = document.transcribe().score;
    const Format format = format_of(*truth);
    const Score written = read.bars.empty() ? read : read_score(write_score(read, format), format);
    for (const Fault& fault : find_faults(read_score(*truth), read, written, sightings)) {
      crops[{fault.stage, fault.symbol}].push_back(fault.region.page < 0
                                                       ? Image(kCropWidth, kCropHeight, 200)
                                                       : crop_of(pages[fault.region.page], fault.region));
      list += concat(fault.stage, '\t', fault.symbol, '\t', input.stem().string(), '\t', fault.bar + 1, '\t',
                     fault.staff + 1, '\n');
    }
  }
  fs::create_directories(out);
  write_file(out / "faults.tsv", list);
  std::cout << "| Stage | Symbol | Wrong notes |\n|---|---|---|\n";
  for (const auto& [cause, images] : crops) {
    std::string name = concat(cause.first, ' ', cause.second, ".png");
    std::erase(name, ',');
    std::ranges::replace(name, ' ', '-');
    save_png(out / name, sheet_of(images));
    std::cout << "| " << cause.first << " | " << cause.second << " | " << images.size() << " |\n";
  }
}

}  // namespace
}  // namespace primavista

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: primavista-errors MODEL SET_DIR OUT_DIR\n";
    return 2;
  }
  primavista::run(argv[1], argv[2], argv[3]);
}
