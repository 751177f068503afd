// Image files, through libvips.
#include <fstream>
#include <mutex>
#include <shared_mutex>
#include <vips/vips8>

#include "base/files.h"
#include "base/text.h"
#include "platform/pictures.h"
#include "platform/png.h"
#include "primavista/error.h"
#include "primavista/image.h"

namespace primavista {
namespace {

constexpr double kMostPixels = 250e6;  // An A4 page at 1,200 dpi has 140 million.
constexpr double kPdfDpi = 300;

void start_vips() {
  static const bool started = [] {
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, [](auto, auto, auto, auto) {}, nullptr);
    if (VIPS_INIT("primavista") != 0) return false;
    vips_cache_set_max(0);
    return true;
  }();
  if (!started) throw Error("The image library did not start.");
}

// What went wrong, from the words of whichever library was decoding.
std::string cause_of_failure() {
  const std::string words = vips_error_buffer();
  if (contains(words, "encrypted") || contains(words, "password")) return "it is locked with a password.";
  for (const std::string_view line : split(words, '\n')) {
    if (contains(line, "not supported") || contains(line, "nsupported"))
      return concat("it is of a kind that cannot be decoded (", line, "); save it as PNG.");
  }
  return "it is damaged or cut short.";
}

struct Source {
  const std::filesystem::path& path;
  const std::optional<std::string>& piped;

  vips::VSource open() const {
    if (!piped) return vips::VSource::new_from_file(path.c_str());
    return vips::VSource::new_from_memory(piped->data(), piped->size());
  }
  const char* loader() const { return vips_foreign_find_load_source(open().get_source()); }

  // Nothing is decoded yet.
  vips::VImage page(int index, double dpi = kPdfDpi) const {
    const char* name = loader();
    vips::VOption* options =
        vips::VImage::option()->set("fail_on", VIPS_FAIL_ON_TRUNCATED)->set("access", VIPS_ACCESS_SEQUENTIAL);
    if (name && contains(name, "Pdf")) options->set("dpi", dpi);
    if (index > 0) options->set("page", index);
    return vips::VImage::new_from_source(open(), "", options);
  }
};

// Calls use(false). If libvips's own TIFF loader lacks the layout of the tiles, use(true) is to take its other one.
template <class Use>
auto decoding(const std::string& name, const Use& use) {
  // libvips has one error message for all threads, so what fails is tried again alone.
  static std::shared_mutex mutex;
  start_vips();
  try {
    const std::shared_lock together(mutex);
    return use(false);
  } catch (const vips::VError&) {
    const std::unique_lock alone(mutex);
    for (bool planar = false;; planar = true) {
      try {
        vips_error_clear();
        return use(planar);
      } catch (const vips::VError&) {
        if (planar || !contains(vips_error_buffer(), "separate planes"))
          throw Error(concat("Cannot read ", name, ": ", cause_of_failure()));
      }
    }
  }
}

// libvips counts a TIFF's pages as far as they can be reached, and says nothing of a break.
bool is_cut_after(const Source& source, int pages) {
  bool cut = false;
  const auto probe = [&](bool) {
    try {
      source.page(pages);
    } catch (const vips::VError&) {
      cut = contains(vips_error_buffer(), "directory");
      throw;
    }
  };
  try {
    decoding("", probe);
  } catch (const Error&) {
    return cut;
  }
  return false;
}

double area_of(const vips::VImage& image) { return static_cast<double>(image.width()) * image.height(); }

// Scans are often wrapped in pages whose size has nothing to do with the paper's.
double pdf_scale(const vips::VImage& page) {
  constexpr double kShortestPx = 2000, kMostPdfPixels = 26e6;  // A3 has 17 million.
  return std::min(std::max(1.0, kShortestPx / std::max(page.width(), page.height())),
                  std::sqrt(kMostPdfPixels / area_of(page)));
}

vips::VImage wrapped(const void* pixels, int width, int height, int channels) {
  start_vips();
  const std::size_t size = static_cast<std::size_t>(width) * height * channels;
  return vips::VImage::new_from_memory(const_cast<void*>(pixels), size, width, height, channels, VIPS_FORMAT_UCHAR);
}

std::string bytes_of(VipsBlob* blob) {
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

Image pixels_of(const vips::VImage& image) {
  Image grey(image.width(), image.height());
  image.write(wrapped(grey.values.data(), grey.width, grey.height, 1));
  return grey;
}

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path) : path_(path) {
  const std::string name = name_of(0);
  const auto refusal = [&](const auto&... cause) { return Error(concat("Cannot read ", name, ": ", cause...)); };
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored))
    throw refusal("it is a folder with no images or PDFs.");
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored) || !std::ifstream(path))
    piped_ = read_file(path == "-" ? "/dev/stdin" : path);
  if (piped_ ? piped_->empty() : std::filesystem::is_empty(path, ignored)) throw refusal("it is empty.");
  bool tiff = false;
  pages_ = decoding(name, [&](bool) {
    const Source source{path_, piped_};
    const char* loader = source.loader();
    if (!loader) throw refusal("it is not an image or a PDF.");
    const vips::VImage first = source.page(0);
    const int pages = vips_image_get_n_pages(first.get_image());
    // The later pages of a JPEG 2000 file, or of a pyramid in TIFF, are the first one at half its size.
    const auto is_half = [&](const vips::VImage& next) {
      return std::abs(2 * next.width() - first.width()) <= 1 && std::abs(2 * next.height() - first.height()) <= 1;
    };
    tiff = contains(loader, "Tiff");
    const bool tiled = tiff && first.get_typeof("tile-width") != 0;
    return pages > 1 && (contains(loader, "Jp2k") || (tiled && is_half(source.page(1)))) ? 1 : pages;
  });
  if (tiff && is_cut_after({path_, piped_}, pages_)) ++pages_;
}

std::string ImageFile::name_of(int page) const {
  const std::string name = path_ == "-" ? "standard input" : path_.string();
  return pages_ == 1 ? name : concat("page ", page + 1, " of ", name);
}

Image ImageFile::load(int page) const {
  return decoding(name_of(page), [&](bool planar) {
    const Source source{path_, piped_};
    vips::VImage image = planar
                             ? vips::VImage::magickload_source(source.open(), vips::VImage::option()->set("page", page))
                             : source.page(page);
    if (contains(image.get_string(VIPS_META_LOADER), "pdf") && pdf_scale(image) != 1)
      image = source.page(page, kPdfDpi * pdf_scale(image));
    if (area_of(image) > kMostPixels) {
      throw Error(concat("Cannot read ", name_of(page), ": it has more than ", kMostPixels / 1e6,
                         " million pixels; scale it down."));
    }
    if (image.interpretation() != VIPS_INTERPRETATION_B_W) image = image.colourspace(VIPS_INTERPRETATION_sRGB);
    if (image.has_alpha()) image = image.flatten(vips::VImage::option()->set("background", 255.0));
    // Green carries most of the light, and costs nothing to compute.
    image = image[image.bands() / 2].cast(VIPS_FORMAT_UCHAR);
    return pixels_of(vips_image_get_orientation(image.get_image()) > 1 ? image.copy_memory().autorot() : image);
  });
}

bool is_image_file(const std::filesystem::path& path) {
  start_vips();
  const char* loader = std::ifstream(path) ? Source{path, std::nullopt}.loader() : nullptr;
  return loader && !contains(loader, "Svg") && !contains(loader, "Magick");
}

std::string picture_of(const Image& image) {
  constexpr double kLongestPx = 2400;
  return decoding("the image", [&](bool) {
    const vips::VImage whole = wrapped(image.values.data(), image.width, image.height, 1);
    const double scale = std::min(1.0, kLongestPx / std::max(image.width, image.height));
    const std::string jpeg = bytes_of(whole.resize(scale).jpegsave_buffer(vips::VImage::option()->set("Q", 50)));
    const std::unique_ptr<char, void (*)(void*)> text(
        g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size()), g_free);
    return concat("data:image/jpeg;base64,", text.get());
  });
}

void save_png(const std::filesystem::path& path, const void* pixels, int width, int height, int channels) {
  write_file(path, bytes_of(wrapped(pixels, width, height, channels).pngsave_buffer()));
}

}  // namespace primavista
