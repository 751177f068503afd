#include "tune/pairs.h"

#include <iomanip>
#include <nlohmann/json.hpp>

#include "base/archive.h"
#include "engrave/augment.h"
#include "engrave/corpus.h"
#include "engrave/engraver.h"
#include "platform/png.h"
#include "synth/pages.h"
#include "synth/stock.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

// A piece at random, and whether it is held out.
std::pair<Score, bool> pick_piece(const std::vector<fs::path>& files, bool held_out_only, Random& random) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const fs::path& file = random.pick(files);
    if (held_out_only && format_of(file) != Format::abc && !is_held_out(file)) continue;
    std::vector<std::string> skipped;
    std::vector<Score> pieces = read_scores(file, &skipped);
    std::erase_if(pieces, [&](const Score& piece) { return held_out_only && !is_held_out(file, piece); });
    if (pieces.empty()) continue;
    const Score& piece = random.pick(pieces);
    return {piece, is_held_out(file, piece)};
  }
  throw Error("No work of the corpus is held out.");
}

void write_index(const fs::path& folder, std::string_view extension) {
  std::string lines;
  for (const fs::path& image : find_files({folder}, {".png"})) {
    const nlohmann::json row = {{"file_name", image.filename().string()},
                                {"text", read_file(fs::path(image).replace_extension(extension))}};
    lines += row.dump() + '\n';
  }
  write_file(folder / "metadata.jsonl", lines);
}

}  // namespace

int write_pairs(const PairOptions& options, const fs::path& stock, const std::vector<fs::path>& corpus,
                std::uint64_t seed) {
  if (fs::exists(options.folder) && !fs::is_empty(options.folder))
    throw Error(concat(options.folder.string(), " is not empty."));
  const std::vector<Typeface> typefaces = load_archive<TypefaceFile>(stock / TypefaceFile::kName).typefaces;
  const std::vector<fs::path> files = find_scores(corpus);
  const std::string_view extension = extension_of(options.format);
  Engraver engraver;
  const auto job = [&](int index) {
    Random random(seed * 1'000'003 + index);
    const auto [piece, held_out] = pick_piece(files, options.held_out_only, random);
    const Score music = page_of_music(piece, random);
    const bool by_hand = random.chance(options.handwritten);
    const Image photo = draw_photo(engraver.engrave(music, by_hand ? nullptr : &random), typefaces, by_hand, random);
    const fs::path stem =
        options.folder / (held_out ? "test" : "train") / concat(std::setfill('0'), std::setw(6), index);
    fs::create_directories(stem.parent_path());
    write_file(concat(stem.string(), extension), write_score(music, options.format));
    save_png(stem.string() + ".png", photo);
  };
  int written = 0;
  run_isolated(options.count, job, [&](int, bool succeeded) { written += succeeded; });
  if (written == 0) throw Error("No piece of the corpus could be drawn.");
  for (const fs::directory_entry& split : fs::directory_iterator(options.folder)) write_index(split.path(), extension);
  return written;
}

}  // namespace primavista
