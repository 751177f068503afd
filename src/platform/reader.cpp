#include "primavista/reader.h"

#include <future>
#include <utility>

#include "base/text.h"
#include "platform/onnx_networks.h"
#include "platform/pictures.h"
#include "reader/document.h"

namespace primavista {
namespace {

constexpr int kMostPages = 2000;

// A page to read, or a file that has none.
struct Task {
  std::string name;
  std::shared_ptr<const ImageFile> file = {};
  int index = 0;
  std::string problem = {};

  Image load() const {
    if (!file) throw Error(problem);
    return file->load(index);
  }
};

void add_tasks(const std::filesystem::path& path, const std::vector<PageRange>& ranges, std::vector<Task>& tasks) {
  const std::size_t before = tasks.size();
  try {
    const auto file = std::make_shared<const ImageFile>(path);
    for (int page = 0; page < file->pages() && tasks.size() <= kMostPages; ++page) {
      const auto holds = [&](const PageRange& range) { return page >= range.first && page <= range.last; };
      if (ranges.empty() || std::ranges::any_of(ranges, holds)) tasks.push_back({file->name_of(page), file, page});
    }
    if (tasks.size() == before)
      throw Error(concat("Cannot read those pages of ", path.string(), ": it has only ", file->pages(), "."));
  } catch (const Error& error) {
    tasks.push_back({path.string(), nullptr, 0, error.what()});
  }
  if (tasks.size() > kMostPages)
    throw Error(
        concat("Cannot read ", path.string(), ": a score can have ", kMostPages, " pages; read fewer at a time."));
}

void add_page(Document& document, const Image& image, Page page, bool bound, const ReadOptions& options) {
  if (options.pictures) page.picture = picture_of(image);
  document.add_page(image, std::move(page), bound);
}

}  // namespace

Reader::Reader(const std::filesystem::path& model, const std::filesystem::path& words_model)
    : networks_(load_networks(model, words_model)) {}

Transcription Reader::read(const Image& page, const ReadOptions& options) const {
  Document document(*networks_, options, 1);
  add_page(document, page, {"the image"}, false, options);
  return document.transcribe(options.hints);
}

Transcription Reader::read(std::span<const std::filesystem::path> files, const ReadOptions& options) const {
  std::vector<Task> tasks;
  for (const std::filesystem::path& path : files) add_tasks(path, options.pages, tasks);
  // The next page is decoded while this one is read.
  const auto start = [&](std::size_t i) {
    const bool ahead = i > 0 && i < tasks.size() && options.threads != 1;
    return std::async(ahead ? std::launch::async : std::launch::deferred, [&tasks, i] { return tasks[i].load(); });
  };
  Document document(*networks_, options, count_of(tasks));
  std::future<Image> next = start(0);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    next.wait();
    std::future<Image> image = std::exchange(next, start(i + 1));
    try {
      const Image loaded = image.get();
      add_page(document, loaded, {tasks[i].name}, tasks[i].file->pages() > 1, options);
    } catch (const Error& error) {
      document.skip_page({tasks[i].name}, error.what());
    }
  }
  return document.transcribe(options.hints);
}

}  // namespace primavista
