// Image files, through libvips.
#include <vips/vips8>

#include "base/files.h"
#include "base/text.h"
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

// Calls use(image) on a page that is not yet decoded.
template <class Use>
auto with_page(const std::string& bytes, int page, const std::string& name, const Use& use) {
  start_vips();
  if (bytes.empty()) throw Error(concat("Cannot read ", name, ": it is empty."));
  const char* loader = vips_foreign_find_load_buffer(bytes.data(), bytes.size());
  vips_error_clear();
  if (!loader) throw Error(concat("Cannot read ", name, ": it is not an image or a PDF."));
  try {
    vips::VOption* options =
        vips::VImage::option()->set("fail_on", VIPS_FAIL_ON_TRUNCATED)->set("access", VIPS_ACCESS_SEQUENTIAL);
    if (contains(loader, "Pdf")) options->set("dpi", kPdfDpi);
    if (page > 0) options->set("page", page);
    return use(vips::VImage::new_from_buffer(bytes, "", options));
  } catch (const vips::VError&) {
    vips_error_clear();
    throw Error(concat("Cannot read ", name, ": it is damaged, cut short or locked."));
  }
}

Image pixels_of(const vips::VImage& image) {
  Image grey(image.width(), image.height());
  image.write(vips::VImage::new_from_memory(grey.values.data(), grey.values.size(), grey.width, grey.height, 1,
                                            VIPS_FORMAT_UCHAR));
  return grey;
}

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path) : name_(path.string()), bytes_(read_file(path)) {
  pages_ =
      with_page(bytes_, 0, name_, [](const vips::VImage& image) { return vips_image_get_n_pages(image.get_image()); });
}

std::string ImageFile::name_of(int page) const {
  return pages_ == 1 ? name_ : concat("page ", page + 1, " of ", name_);
}

Image ImageFile::load(int page) const {
  return with_page(bytes_, page, name_of(page), [&](vips::VImage image) {
    if (static_cast<double>(image.width()) * image.height() > kMostPixels) {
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

void save_png(const std::filesystem::path& path, const void* pixels, int width, int height, int channels) {
  start_vips();
  const std::size_t size = static_cast<std::size_t>(width) * height * channels;
  VipsBlob* blob =
      vips::VImage::new_from_memory_copy(pixels, size, width, height, channels, VIPS_FORMAT_UCHAR).pngsave_buffer();
  const std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  write_file(path, bytes);
}

}  // namespace primavista
