#include <map>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "commands.h"
#include "layout/overlay.h"
#include "platform/png.h"
#include "primavista/formats.h"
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

// The pages of one score, and where it goes; standard output if nowhere.
struct Job {
  std::vector<fs::path> inputs;
  fs::path output;
};

void refuse_overwriting(const std::vector<Job>& jobs) {
  std::set<fs::path> taken;
  for (const Job& job : jobs) {
    for (const fs::path& input : job.inputs) taken.insert(fs::weakly_canonical(input));
  }
  for (const Job& job : jobs) {
    if (job.output.empty() || taken.insert(fs::weakly_canonical(job.output)).second) continue;
    throw CLI::ValidationError(
        concat(job.output.string(), " would overwrite an input or another input's result; rename one."));
  }
}

std::vector<Job> plan_jobs(const ReadArguments& arguments, Format format) {
  if (arguments.folder.empty()) return {{arguments.inputs, arguments.output}};
  std::vector<Job> jobs;
  jobs.reserve(arguments.inputs.size());
  for (const fs::path& input : arguments.inputs)
    jobs.push_back({{input}, arguments.folder / concat(input.stem().string(), extension_of(format))});
  return jobs;
}

Format choose_format(const ReadArguments& arguments) {
  if (arguments.format || arguments.output.empty()) return arguments.format.value_or(Format::kern);
  try {
    return format_of(arguments.output);
  } catch (const Error& error) {
    throw CLI::ValidationError(error.what());
  }
}

void warn(const std::string& lead, const std::set<std::string>& things) {
  for (const std::string& thing : things) std::cerr << (&thing == &*things.begin() ? lead + ": " : ", ") << thing;
  if (!things.empty()) std::cerr << ".\n";
}

void emit(const Score& score, Format format, const fs::path& output) {
  const std::string text = write_score(score, format);
  if (!output.empty()) write_file(output, text);
  if (output.empty() && !(std::cout << text << std::flush)) throw Error("Cannot write to standard output.");
  warn(concat("Left out of ", output.empty() ? "the output" : output.string(), ", though MusicXML would hold it"),
       losses_in(score, format));
}

void read(const ReadArguments& arguments) {
  const Format format = choose_format(arguments);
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

void add_convert_command(CLI::App& app) {
  const auto paths = std::make_shared<std::pair<fs::path, fs::path>>();
  CLI::App* command = app.add_subcommand("convert", "Convert between **kern and MusicXML");
  command->add_option("file", paths->first)->required();
  command->add_option("-o,--output", paths->second, "Its extension picks the format")->required();
  command->callback([paths] {
    const Format format = choose_format({{paths->first}, paths->second});
    refuse_overwriting({Job{{paths->first}, paths->second}});
    const Score score = read_score(paths->first);
    emit(score, format, paths->second);
    warn(concat("Not read from ", paths->first.string()), score.left_out);
  });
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

}  // namespace
}  // namespace primavista

int main(int argc, char** argv) {
  CLI::App app("Reads sheet music.", "primavista");
  app.set_version_flag("--version", PRIMAVISTA_VERSION);
  primavista::add_read_command(app);
  primavista::add_convert_command(app);
  primavista::add_layout_command(app);
  return primavista::run_command(app, argc, argv);
}
