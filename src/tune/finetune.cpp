#include "tune/finetune.h"

#include "base/archive.h"
#include "engrave/corpus.h"
#include "engrave/engraver.h"
#include "export/export.h"
#include "layout/strips.h"
#include "platform/onnx_networks.h"
#include "primavista/formats.h"
#include "primavista/reader.h"
#include "score/accidentals.h"
#include "synth/stock.h"
#include "train/music_lesson.h"
#include "tune/align.h"
#include "tune/examples.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

// Each round aligns anew, with the better model. The rates are shares of the trainer's peak.
constexpr std::array<std::array<double, 2>, 3> kRounds = {{{0.11, 0.1}, {0.1, 0.06}, {0.06, 0}}};
constexpr std::array kShareOfTime = {0.15, 0.3, 0.55};

// Below this share of notes that fit, a transcription is taken for another piece's.
constexpr float kLeastFit = 0.5F;

class Scratch {
 public:
  explicit Scratch(fs::path folder) : folder_(std::move(folder)) {
    if (!fs::create_directories(folder_)) throw Error(concat(folder_.string(), " is in the way; remove it."));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  fs::path operator/(const char* name) const { return folder_ / name; }

 private:
  fs::path folder_;
};

void make_stock(const fs::path& stock, std::span<const Example> examples) {
  CorpusOptions corpus{{}, stock};
  for (const Example& example : examples) {
    if (!example.held_out) corpus.scores.push_back(example.transcription);
  }
  corpus.density = std::max(1.0, 150.0 / static_cast<double>(corpus.scores.size()));
  corpus.holds_out = false;
  fs::create_directories(stock);
  save_archive(stock / TypefaceFile::kName, TypefaceFile{bundled_typefaces()});
  engrave_corpus(corpus, [](const fs::path&, bool) {});
}

struct Lines {
  fs::path image;
  std::vector<Engraving> engraved;
  std::vector<Sample> systems;
};

// Throws Error if the image cannot be this music.
Lines lines_of(const Example& example, Engraver& engraver) {
  Lines lines{example.image, {}, {}};
  Score music = joined(example.tunes);
  print_accidentals(music);
  lines.engraved = engraver.engrave(music, nullptr);
  const ImageFile file(example.image);
  for (int number = 0; number < file.pages(); ++number) {
    const std::optional<InkPage> page = extract_ink(file.load(number));
    if (!page) continue;
    for (const System& system : group_staves(*page, find_staves(*page)).systems) {
      if (count_of(system.staves) != music.staff_count())
        throw Error(concat("a system of ", system.staves.size(), " staves was found, and its transcription has ",
                           music.staff_count(), "."));
      const Uprights uprights = find_uprights(*page, system);
      Sample& sample = lines.systems.emplace_back();
      for (int staff = 0; staff < music.staff_count(); ++staff)
        sample.strips.push_back(cut_strip(*page, system, uprights, staff).ink);
    }
  }
  if (lines.systems.empty()) throw Error("no staves were found.");
  return lines;
}

Errors errors_of(const fs::path& model, std::span<const Example> examples) {
  const Reader reader(model);
  ReadOptions options;
  options.text = false;
  Errors errors;
  const auto wanted =
      Metrics().set(static_cast<std::size_t>(Metric::note)).set(static_cast<std::size_t>(Metric::pitch));
  for (const Example& example : examples) {
    if (example.held_out)
      errors += compare(joined(example.tunes), reader.read(std::array{example.image}, options).score, wanted);
  }
  return errors;
}

}  // namespace

FinetuneResult finetune(const FinetuneOptions& options, const std::atomic<bool>& stop,
                        const std::function<void(const std::string&)>& say) {
  std::vector<Example> examples = find_examples(options.folder);
  split_by_tune(examples);
  std::string held_out;
  for (const Example& example : examples) held_out += example.held_out ? " " + example.image.filename().string() : "";
  say("Held out for the test:" + held_out);

  const Scratch scratch(options.model.string() + ".work");
  const fs::path stock = options.stock.empty() ? scratch / "stock" : options.stock, checkpoint = scratch / "checkpoint",
                 model = scratch / "model";
  if (options.stock.empty()) make_stock(stock, examples);
  std::vector<Lines> pages;
  Engraver engraver;
  for (const Example& example : examples) {
    try {
      if (!example.held_out) pages.push_back(lines_of(example, engraver));
    } catch (const Error& error) {
      say(concat("Not learning from ", example.image.string(), ": ", error.what()));
    }
  }
  write_file(checkpoint, read_file(options.from));
  export_model(stock, checkpoint, model);
  FinetuneResult result{errors_of(model, examples), {}};

  for (std::size_t round = 0; round < kRounds.size() && !stop; ++round) {
    const std::unique_ptr<Networks> networks = load_networks(model);
    std::vector<Sample> specimens;
    for (Lines& page : pages) {
      if (align(*networks, page.engraved, page.systems) >= kLeastFit) {
        specimens.insert(specimens.end(), page.systems.begin(), page.systems.end());
      } else if (round + 1 == kRounds.size() || pages.size() == 1) {
        say(concat("Not learning from ", page.image.string(),
                   ": it does not fit its transcription, or is not upright."));
      }
    }
    if (specimens.empty()) throw Error("No image could be aligned with its transcription.");
    say(concat("Round ", round + 1, " of ", kRounds.size(), ": learning from ", specimens.size(), " lines of music."));
    train(*music_lesson(stock, std::move(specimens)),
          {checkpoint, options.minutes * kShareOfTime[round], kRounds[round]}, stop, [](const auto&) {});
    export_model(stock, checkpoint, model);
  }
  result.after = errors_of(model, examples);
  fs::rename(model, options.model);
  fs::rename(checkpoint, fs::path(options.model).replace_extension(".checkpoint"));
  return result;
}

}  // namespace primavista
