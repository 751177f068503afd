#include "engrave/corpus.h"

#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <thread>

#include "base/archive.h"
#include "engrave/augment.h"
#include "engrave/engraver.h"
#include "formats/text.h"
#include "primavista/formats.h"
#include "score/walk.h"
#include "synth/stock.h"

namespace primavista {
namespace {

constexpr unsigned kJobSeconds = 120;

std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char c : text) hash = Random(hash + static_cast<unsigned char>(c)).next();
  return hash;
}

// Systems that are nearly empty, or that overflow the page, teach little.
bool is_usable(const Engraving& system) {
  const auto notes =
      std::ranges::count_if(system.labels, [](const Label& label) { return is_note(label.spot.family); });
  return notes >= 4 * count_of(system.staves) && system.width > 40 && system.width < 200;
}

std::vector<Engraving> engrave_excerpts(Engraver& engraver, const Score& score, double density, Random& random) {
  int notes = 0;
  for_each_event(score, [&](const Event& event, Place) { notes += count_of(event.notes); });
  std::vector<Engraving> systems;
  const int excerpts = static_cast<int>(density * std::clamp(notes / 350.0, 1.0, 16.0) + random.uniform());
  for (int i = 0; i < excerpts && notes > 0; ++i) {
    for (Engraving& system : engraver.engrave(vary_music(score, random), &random)) {
      if (is_usable(system)) systems.push_back(std::move(system));
    }
  }
  return systems;
}

}  // namespace

std::vector<std::filesystem::path> find_files(const std::vector<std::filesystem::path>& paths,
                                              const std::vector<std::string_view>& extensions) {
  std::vector<std::filesystem::path> files;
  const auto consider = [&](const std::filesystem::path& file) {
    const bool hidden = file.filename().string().starts_with('.');
    if (!hidden && std::ranges::count(extensions, lower_case(file.extension().string())) > 0) files.push_back(file);
  };
  for (const std::filesystem::path& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      consider(path);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) consider(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::filesystem::path> find_scores(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> files = find_files(paths, {".krn", ".musicxml", ".mxl", ".abc"});
  if (files.empty()) throw Error("There is no .krn, .musicxml, .mxl or .abc file.");
  return files;
}

bool is_held_out(const std::filesystem::path& file) {
  const std::string name = file.stem().string();
  return hash_of(name.substr(0, name.find('-'))) % 32 == 0;
}

bool is_held_out(const std::filesystem::path& file, const Score& piece) {
  return format_of(file) == Format::abc ? hash_of(tune_key(piece)) % 32 == 0 : is_held_out(file);
}

std::string tune_key(const Score& tune) {
  std::string key;
  for (const std::string_view word :
       split(std::string_view(tune.title).substr(0, tune.title.find_first_of("([")), ' ')) {
    std::string letters;
    for (const unsigned char c : word) {
      if (std::isalnum(c) != 0 || c > 127) letters += static_cast<char>(std::tolower(c));
    }
    if (letters != "the") key += letters;
  }
  return key;
}

void run_isolated(int count, const std::function<void(int)>& job, const std::function<void(int, bool)>& done) {
  std::map<pid_t, int> running;
  for (int next = 0; next < count || !running.empty();) {
    if (next == count || running.size() >= std::max(1U, std::thread::hardware_concurrency())) {
      int status = 0;
      if (const auto finished = running.extract(wait(&status))) done(finished.mapped(), status == 0);
      continue;
    }
    const pid_t child = fork();
    if (child < 0) throw Error("Cannot start an engraving process.");
    if (child > 0) {
      running[child] = next++;
      continue;
    }
    alarm(kJobSeconds);
    try {
      job(next);
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
}

void engrave_corpus(const CorpusOptions& options,
                    const std::function<void(const std::filesystem::path&, bool)>& report) {
  const std::vector<std::filesystem::path> files = find_scores(options.scores);
  Engraver engraver;
  const auto job = [&](int index) {
    const std::uint64_t name = hash_of(concat(options.seed, '/', index, '/', files[index].filename().string()));
    Random random(name);
    EngravingFile file;
    std::vector<std::string> skipped;
    for (const Score& piece : read_scores(files[index], &skipped)) {
      std::ranges::move(
          engrave_excerpts(engraver, piece, options.density, random),
          std::back_inserter(options.holds_out && is_held_out(files[index], piece) ? file.held_out : file.training));
    }
    save_archive(options.stock / concat(std::hex, name, EngravingFile::kExtension), std::move(file));
  };
  run_isolated(count_of(files), job, [&](int index, bool succeeded) { report(files[index], succeeded); });
}

}  // namespace primavista
