#include <ZXing/BitMatrixIO.h>
#include <ZXing/MultiFormatWriter.h>
#include <glib.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/text.h"
#include "commands.h"
#include "formats/text.h"
#include "output.h"
#include "platform/png.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

// ABC is passed on as it was typed, so that nothing of it is lost.
std::string abc_in(const fs::path& path) {
  const std::vector<Score> tunes = read_scores(path);
  if (format_of(path) != Format::abc) {
    for (const Score& tune : tunes) warn("Left out of the link", losses_in(tune, Format::abc));
    return write_scores(tunes, Format::abc);
  }
  const std::string bytes = read_file(path);
  std::string abc;
  for (std::string_view text = checked_text(bytes); !text.empty();) abc += plain_text(take_line(text)) + '\n';
  return abc;
}

// Raw DEFLATE, in base64url without padding.
std::string link_to(const std::string& abc) {
  constexpr std::size_t kZlibHeader = 2, kZlibChecksum = 4;
  uLongf size = compressBound(abc.size());
  std::vector<Bytef> packed(size);
  compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(abc.data()), abc.size(), Z_BEST_COMPRESSION);
  const std::unique_ptr<char, decltype(&g_free)> payload(
      g_base64_encode(packed.data() + kZlibHeader, size - kZlibHeader - kZlibChecksum), g_free);
  g_strdelimit(g_strdelimit(g_strdelimit(payload.get(), "+", '-'), "/", '_'), "=", '\0');
  return concat("https://trad.pub/?t=", payload.get(), "#music");
}

constexpr std::size_t kMostQrBytes = 2953;  // At the largest size, with the least error correction.

void draw_qr(const std::string& link, const fs::path& target) {
  if (link.size() > kMostQrBytes) {
    throw Error(concat("The link has ", link.size(), " characters, and a QR code holds ", kMostQrBytes,
                       ". Share fewer tunes at a time."));
  }
  const auto writer = ZXing::MultiFormatWriter(ZXing::BarcodeFormat::QRCode).setMargin(4).setEccLevel(2);
  ZXing::BitMatrix code = writer.encode(link, 0, 0);
  const std::string extension = CLI::detail::to_lower(target.extension().string());
  if (extension == ".png") {
    constexpr int kPixelsPerModule = 8;
    const auto grey = ZXing::ToMatrix<std::uint8_t>(
        writer.encode(link, kPixelsPerModule * code.width(), kPixelsPerModule * code.height()));
    save_png(target, grey.data(), grey.width(), grey.height(), 1);
  } else if (extension == ".svg") {
    std::string svg = ZXing::ToSVG(code);
    write_file(target, svg.insert(svg.find("<path"), R"(<rect width="100%" height="100%" fill="white"/>)"));
  } else {
    // Black on white, whatever the terminal's own colours.
    const std::string blocks = ZXing::ToString(code, false);
    for (const std::string_view line : split(blocks, '\n')) std::cout << "\033[30;107m" << line << "\033[0m\n";
  }
}

}  // namespace

void add_share_command(CLI::App& app) {
  const auto paths = std::make_shared<std::pair<fs::path, fs::path>>();
  CLI::App* command = app.add_subcommand("share", "Print a tune's trad.pub link and, in a terminal, its QR code");
  command->add_option("tune", paths->first, "ABC, or a score to convert to it")->required();
  command->add_option("--qr", paths->second, "Write the QR code to this .png or .svg file; - prints it")
      ->check([](const std::string& name) {
        const std::string extension = CLI::detail::to_lower(fs::path(name).extension().string());
        return name == "-" || extension == ".png" || extension == ".svg" ? "" : "Name a .png or .svg file, or -.";
      });
  command->callback([paths] {
    const auto& [tune, qr] = *paths;
    const std::string link = link_to(abc_in(tune));
    if (!(std::cout << link << '\n' << std::flush)) throw Error("Cannot write to standard output.");
    if (!qr.empty() || (isatty(STDOUT_FILENO) && link.size() <= kMostQrBytes)) draw_qr(link, qr);
  });
}

}  // namespace primavista
