#include "inputs.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "platform/pictures.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

// In lower case, with every number padded to one width.
std::string sorting_key(std::string_view name) {
  constexpr std::size_t kDigits = 20;
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.size(), name.find_first_not_of("0123456789"));
    if (digits > 0) key.append(kDigits - std::min(digits, kDigits), '0').append(name.substr(0, digits));
    if (digits == 0) key += static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

// A damaged scan is known only by its name, and must be reported rather than passed over.
bool is_page(const fs::path& path) {
  const std::string extension = sorting_key(path.extension().string()) + ' ';
  return (path.has_extension() && contains(".png .jpg .jpeg .tif .tiff .webp .heic .heif .pdf ", extension)) ||
         is_image_file(path);
}

void add_folder(const fs::path& folder, const fs::path& below, std::vector<Input>& inputs) {
  std::map<std::pair<std::string, fs::path>, fs::directory_entry> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path name = entry.path().filename();
    if (!name.string().starts_with('.')) entries[{sorting_key(name.stem().string()), name}] = entry;
  }
  if (error) inputs.push_back({folder, below});  // Reading it will say why.
  std::map<fs::path, std::vector<std::size_t>> stems;
  for (const auto& [key, entry] : entries) {
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error)) add_folder(entry.path(), below / key.second, inputs);
    } else if (!entry.is_other(error) && is_page(entry.path())) {
      stems[key.second.stem()].push_back(inputs.size());
      inputs.push_back({entry.path(), below / key.second.stem()});
    }
  }
  for (const auto& [stem, twins] : stems) {
    if (twins.size() == 1) continue;
    for (const std::size_t twin : twins) inputs[twin].name = below / inputs[twin].path.filename();
  }
}

}  // namespace

std::vector<Input> find_inputs(const std::vector<fs::path>& given) {
  std::vector<Input> inputs;
  for (const fs::path& path : given) {
    const std::size_t before = inputs.size();
    std::error_code ignored;
    if (path == "-" || !fs::is_directory(path, ignored)) {
      inputs.push_back({path, path == "-" ? "stdin" : path.stem()});
      continue;
    }
    add_folder(path, {}, inputs);
    if (inputs.size() == before) inputs.push_back({path, fs::weakly_canonical(path).filename()});
  }
  return inputs;
}

}  // namespace primavista
