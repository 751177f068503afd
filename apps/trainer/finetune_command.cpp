#include <iomanip>

#include "commands.h"
#include "tune/finetune.h"

namespace primavista {

void add_finetune_command(CLI::App& app) {
  const auto options = std::make_shared<FinetuneOptions>(FinetuneOptions{{}, PRIMAVISTA_CHECKPOINT, "tuned.model", {}});
  CLI::App* command = app.add_subcommand("finetune", "Adapt the model to your own images and their transcriptions");
  command->add_option("folder", options->folder, "Images, each with an ABC, **kern or MusicXML file of the same name")
      ->required()
      ->check(CLI::ExistingDirectory);
  command->add_option("-o,--output", options->model, "The model to write, for read --model")->capture_default_str();
  command->add_option("--minutes", options->minutes, "The time for training")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command->add_option("--from", options->from, "A checkpoint to start from, in place of the shipped one")
      ->check(CLI::ExistingFile);
  command->add_option("--stock", options->stock, "A folder made by synth, to mix in samples from")
      ->check(CLI::ExistingDirectory);
  command->callback([options] {
    if (options->model.extension() != ".model") throw CLI::ValidationError("The output's name must end in .model.");
    for (const char* extension : {".model", ".checkpoint"}) {
      const std::filesystem::path file = std::filesystem::path(options->model).replace_extension(extension);
      if (std::filesystem::exists(file))
        throw CLI::ValidationError(file.string() + " exists; choose another name with -o.");
    }
    const auto [before, after] =
        finetune(*options, catch_interrupts(), [](const std::string& line) { std::cerr << line << '\n'; });
    for (const auto& [name, errors] : {std::pair("Before", &before), {"After", &after}}) {
      std::cout << std::fixed << std::setprecision(2) << name << ": note error " << (*errors)[Metric::note].percent()
                << " %, pitch error " << (*errors)[Metric::pitch].percent() << " %\n";
    }
    std::cout << "Wrote " << options->model.string()
              << (after[Metric::note].edits < before[Metric::note].edits
                      ? ".\n"
                      : ", but it read the held-out images no better.\n");
  });
}

}  // namespace primavista
