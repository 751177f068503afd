#include "synth/stock.h"

#include <set>

#include "base/archive.h"

namespace primavista {

Stock load_stock(const std::filesystem::path& folder) {
  Stock stock{load_archive<TypefaceFile>(folder / TypefaceFile::kName).typefaces, {}, {}};
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != EngravingFile::kExtension) continue;
    auto file = load_archive<EngravingFile>(path);
    std::ranges::move(file.training, std::back_inserter(stock.training));
    std::ranges::move(file.held_out, std::back_inserter(stock.held_out));
  }
  if (stock.training.empty()) throw Error(concat("There are no engravings in ", folder.string(), "; run synth first."));
  return stock;
}

}  // namespace primavista
