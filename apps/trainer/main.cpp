#include <csignal>
#include <iomanip>

#include "commands.h"
#include "export/export.h"
#include "train/music_lesson.h"
#include "train/words_lesson.h"

namespace primavista {
namespace {

std::atomic<bool> interrupted = false;

void print(const char* split, const char* things, const Tally& tally) {
  std::cerr << split << " loss " << std::setprecision(3) << tally.loss() << std::setprecision(2) << ", " << things
            << " missed " << tally.percent(tally.missed) << " %, misread " << tally.percent(tally.misread)
            << " %, invented " << tally.percent(tally.ghosts) << " %\n";
}

void add_train_command(CLI::App& app) {
  struct Options : TrainOptions {
    std::filesystem::path stock;
    bool words = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("train", "Train for a set time; Ctrl-C stops early and saves");
  command->option_defaults()->always_capture_default();
  command->add_option("stock", options->stock, "A folder made by synth")->required()->check(CLI::ExistingDirectory);
  command->add_option("checkpoint", options->checkpoint, "The weights to write; resumed if the file exists")
      ->required();
  command->add_option("--minutes", options->minutes, "The time budget")->check(CLI::PositiveNumber);
  command->add_option("--rates", options->rates, "The learning rate at the start and the end, as shares of the peak")
      ->check(CLI::Range(0.0, 4.0));
  command->add_option("--strips", options->strips, "Staff strips in each step; 0 suits the device")
      ->check(CLI::Range(0, 4096));
  command->add_option("--device", options->device)->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  command->add_option("--threads", options->threads, "0 uses every core")->check(CLI::Range(0, 1024));
  command->add_flag("--words", options->words, "Train the line reader, on the stock's words.bin");
  command->callback([options] {
    const char* things = options->words ? "letters" : "notes";
    train(options->words ? *words_lesson(options->stock) : *music_lesson(options->stock), *options, catch_interrupts(),
          [&](const TrainProgress& progress) {
            std::cerr << std::fixed << std::setprecision(1) << progress.seconds / 60 << " of " << options->minutes
                      << " min, step " << progress.steps << ", " << progress.strips_per_second << " strips/s, "
                      << 100 * progress.share_waited << " % waiting for them:";
            print("", things, progress.training);
            if (progress.held_out.bundles > 0) print("  Held-out works:", things, progress.held_out);
          });
  });
}

#ifdef PRIMAVISTA_READER
void add_export_command(CLI::App& app) {
  const auto paths = std::make_shared<std::array<std::filesystem::path, 3>>();
  CLI::App* command = app.add_subcommand("export", "Turn a checkpoint into an int8 model for the reader");
  command->add_option("stock", (*paths)[0], "A folder made by synth, to calibrate on")
      ->required()
      ->check(CLI::ExistingDirectory);
  command->add_option("checkpoint", (*paths)[1])->required()->check(CLI::ExistingFile);
  command->add_option("model", (*paths)[2], "The file to write")->required();
  const CLI::Option* words = command->add_flag("--words", "The checkpoint is the line reader's");
  command->callback(
      [paths, words] { (*words ? export_words_model : export_model)((*paths)[0], (*paths)[1], (*paths)[2]); });
}
#endif

}  // namespace

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  return interrupted;
}

}  // namespace primavista

int main(int argc, char** argv) {
  CLI::App app("Makes training data for primavista, and trains and exports its model.", "primavista-train");
  primavista::add_train_command(app);
#ifdef PRIMAVISTA_READER
  primavista::add_synth_command(app);
  primavista::add_engrave_command(app);
  primavista::add_finetune_command(app);
  primavista::add_export_command(app);
#endif
  return primavista::run_command(app, argc, argv);
}
