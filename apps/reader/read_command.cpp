#include "base/text.h"
#include "commands.h"
#include "layout/overlay.h"
#include "output.h"
#include "platform/png.h"
#include "primavista/reader.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

struct ReadArguments {
  std::vector<fs::path> inputs;
  fs::path output;
  fs::path folder = {};
  fs::path model = PRIMAVISTA_MODEL;
  std::optional<Format> format = {};
  ReadOptions options = {};
};

std::vector<Job> plan_jobs(const ReadArguments& arguments, Format format) {
  if (arguments.folder.empty()) return {{arguments.inputs, arguments.output}};
  std::vector<Job> jobs;
  jobs.reserve(arguments.inputs.size());
  for (const fs::path& input : arguments.inputs)
    jobs.push_back({{input}, arguments.folder / concat(input.stem().string(), extension_of(format))});
  return jobs;
}

void read(const ReadArguments& arguments) {
  const Format format = arguments.format || arguments.output.empty() ? arguments.format.value_or(Format::kern)
                                                                     : output_format(arguments.output);
  const std::vector<Job> jobs = plan_jobs(arguments, format);
  refuse_overwriting(jobs);
  if (!arguments.folder.empty()) fs::create_directories(arguments.folder);
  const Reader reader(arguments.model);
  bool wrote = false, skipped = false;
  for (const Job& job : jobs) {
    try {
      const Transcription result = reader.read(job.inputs, arguments.options);
      for (const std::string& message : result.skipped) std::cerr << message << '\n';
      for (const std::string& message : result.warnings) std::cerr << message << '\n';
      skipped = skipped || !result.skipped.empty();
      if (result.score.bars.empty()) continue;
      emit(result.score, format, job.output);
      wrote = true;
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
      skipped = true;
    }
  }
  if (skipped || !wrote) throw CLI::RuntimeError(wrote ? kPartlyRead : kFailed);
}

}  // namespace

void add_read_command(CLI::App& app) {
  const auto arguments = std::make_shared<ReadArguments>();
  CLI::App* command = app.add_subcommand("read", "Read images or PDFs of music");
  command->add_option("input", arguments->inputs, "The pages of one score or, with --out-dir, one score each")
      ->required();
  CLI::Option* output =
      command->add_option("-o,--output", arguments->output, "Write to this file; its extension picks the format");
  command->add_option("--out-dir", arguments->folder, "Write each input's score into this folder")->excludes(output);
  command
      ->add_option_function<std::string>(
          "--format",
          [arguments](const std::string& name) {
            arguments->format = name == "kern" ? Format::kern : Format::musicxml;
          },
          "The default is kern")
      ->check(CLI::IsMember({"kern", "musicxml"}));
  command->add_flag("--no-text", "Do not read titles, lyrics or other words (none are read yet)");
  command->add_option("--model", arguments->model, "A model from primavista-train export");
  command->add_option("--threads", arguments->options.threads, "The default is one for each core")
      ->check(CLI::Range(1, 1024));
  command->callback([arguments] { read(*arguments); });
}

void add_layout_command(CLI::App& app) {
  const auto paths = std::make_shared<std::pair<fs::path, fs::path>>();
  CLI::App* command = app.add_subcommand("layout", "Draw the staves and systems that are found on a file's first page");
  command->add_option("input", paths->first)->required();
  command->add_option("-o,--output", paths->second, "The PNG to write")->required();
  command->callback([paths] {
    refuse_overwriting({Job{{paths->first}, paths->second}});
    const std::optional<InkPage> page = extract_ink(ImageFile(paths->first).load());
    if (!page) throw Error(concat("No music found in ", paths->first.string(), "."));
    save_png(paths->second, draw_layout(*page, group_staves(*page, find_staves(*page))));
  });
}

}  // namespace primavista
