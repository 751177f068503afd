#include "primavista/reader.h"

#include "base/text.h"
#include "platform/onnx_networks.h"
#include "reader/document.h"

namespace primavista {
namespace {

// The pages of one file that are to be read, or why there are none.
struct Plan {
  std::optional<ImageFile> file;
  std::vector<int> pages;
  std::string problem;
};

Plan plan_for(const std::filesystem::path& path, const std::vector<PageRange>& ranges) {
  Plan plan;
  try {
    const ImageFile& file = plan.file.emplace(path);
    for (int page = 0; page < file.pages(); ++page) {
      const auto holds = [&](const PageRange& range) { return page >= range.first && page <= range.last; };
      if (ranges.empty() || std::ranges::any_of(ranges, holds)) plan.pages.push_back(page);
    }
    if (plan.pages.empty())
      throw Error(concat("Cannot read those pages of ", path.string(), ": it has only ", file.pages(), "."));
  } catch (const Error& error) {
    plan.problem = error.what();
  }
  return plan;
}

}  // namespace

Reader::Reader(const std::filesystem::path& model) : networks_(load_networks(model)) {}

Transcription Reader::read(const Image& page, const ReadOptions& options) const {
  Document document(*networks_, options, 1);
  document.add_page(page, {"the image"});
  return document.transcribe(options.hints);
}

Transcription Reader::read(std::span<const std::filesystem::path> files, const ReadOptions& options) const {
  std::vector<Plan> plans;
  int pages = 0;
  for (const std::filesystem::path& path : files)
    pages += std::max(1, count_of(plans.emplace_back(plan_for(path, options.pages)).pages));
  Document document(*networks_, options, pages);
  for (int i = 0; i < count_of(plans); ++i) {
    const Plan plan = std::move(plans[i]);
    if (!plan.file || plan.pages.empty()) {
      document.skip_page({files[i].string(), i}, plan.problem);
      continue;
    }
    for (const int index : plan.pages) {
      const Page page = {plan.file->name_of(index), i, index};
      try {
        document.add_page(plan.file->load(index), page, plan.file->pages() > 1);
      } catch (const Error& error) {
        document.skip_page(page, error.what());
      }
    }
  }
  return document.transcribe(options.hints);
}

}  // namespace primavista
