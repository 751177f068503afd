#include "primavista/reader.h"

#include "base/parallel.h"
#include "base/text.h"
#include "platform/onnx_networks.h"
#include "reader/decode.h"
#include "reader/page.h"

namespace primavista {
namespace {

class Document {
 public:
  Document(const Networks& networks, const ReadOptions& options)
      : networks_(networks), threads_(options.threads > 0 ? options.threads : core_count()) {}

  void add(const Image& image, const std::string& name) {
    PageReading page;
    try {
      page = read_page(networks_, image, threads_);
    } catch (const Error& error) {
      return skip(concat("Cannot read ", name, ": ", error.what()));
    }
    if (page.systems.empty()) skip(concat("No music found in ", name, "."));
    if (page.asides > 0) {
      result_.warnings.push_back(concat("Left out ", page.asides,
                                        page.asides == 1 ? " small or short staff" : " small or short staves", " of ",
                                        name, ", taken for ossias or footnotes."));
    }
    std::ranges::move(page.systems, std::back_inserter(systems_));
  }

  void skip(std::string reason) { result_.skipped.push_back(std::move(reason)); }

  Transcription finish() {
    result_.score = decode(systems_, threads_);
    return std::move(result_);
  }

 private:
  const Networks& networks_;
  int threads_;
  std::vector<Reading> systems_;
  Transcription result_;
};

}  // namespace

Reader::Reader(const std::filesystem::path& model) : networks_(load_networks(model)) {}

Transcription Reader::read(const Image& page, const ReadOptions& options) const {
  Document document(*networks_, options);
  document.add(page, "the image");
  return document.finish();
}

Transcription Reader::read(std::span<const std::filesystem::path> files, const ReadOptions& options) const {
  Document document(*networks_, options);
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      document.skip(error.what());
    }
  };
  for (const std::filesystem::path& path : files) {
    attempt([&] {
      const ImageFile file(path);
      for (int page = 0; page < file.pages(); ++page)
        attempt([&] { document.add(file.load(page), file.name_of(page)); });
    });
  }
  return document.finish();
}

}  // namespace primavista
