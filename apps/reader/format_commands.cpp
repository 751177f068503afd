#include "base/text.h"
#include "commands.h"
#include "output.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::vector<fs::path> inputs;
  fs::path output;
  fs::path folder = {};
  std::string format = {};
  int tune = 0;
  bool reduced = false;
};

Format format_for(const Arguments& arguments, const fs::path& input) {
  if (arguments.reduced) return Format::kern;
  if (const std::optional<Format> named = format_named(arguments.format)) return *named;
  return arguments.output.empty() ? format_of(input) : output_format(arguments.output);
}

// Returns whether every tune was read.
bool rewrite(const Arguments& arguments, const fs::path& input, const fs::path& output) {
  std::vector<std::string> skipped;
  std::vector<Score> tunes = read_scores(input, &skipped);
  for (const std::string& fault : skipped) std::cerr << input.string() << ": " << fault << " Its tune is left out.\n";
  if (arguments.tune > 0) {
    std::erase_if(tunes, [&](const Score& tune) {
      const auto number = std::ranges::find(tune.remarks, "X", &Remark::key);
      return (number == tune.remarks.end() ? 1 : leading_int(number->text)) != arguments.tune;
    });
    if (tunes.empty()) throw Error(concat(input.string(), " has no tune X:", arguments.tune, "."));
  }
  std::set<std::string> left_out;
  for (Score& tune : tunes) left_out.merge(tune.left_out);
  if (arguments.reduced) {
    emit(write_reduced_kern(joined(std::move(tunes))), output);
  } else {
    emit(tunes, format_for(arguments, input), output);
  }
  warn(concat("Not read from ", input.string()), left_out);
  return skipped.empty() || arguments.tune > 0;
}

void rewrite_all(const Arguments& arguments) {
  if (arguments.inputs.size() > 1 && arguments.folder.empty())
    throw CLI::ValidationError("Several files need --out-dir.");
  if (!arguments.output.empty() && arguments.reduced && output_format(arguments.output) != Format::kern)
    throw CLI::ValidationError("--reduced writes **kern.");
  std::vector<Job> jobs;
  for (const fs::path& input : arguments.inputs) {
    const std::string name = concat(input.stem().string(), extension_of(format_for(arguments, input)));
    jobs.push_back({{input}, arguments.folder.empty() ? arguments.output : arguments.folder / name});
  }
  refuse_overwriting(jobs);
  if (!arguments.folder.empty()) fs::create_directories(arguments.folder);
  bool wrote = false, whole = true;
  for (const Job& job : jobs) {
    try {
      whole = rewrite(arguments, job.inputs[0], job.output) && whole;
      wrote = true;
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
      whole = false;
    }
  }
  if (!whole) throw CLI::RuntimeError(wrote ? kPartlyRead : kFailed);
}

CLI::App* add_rewriting(CLI::App& app, const char* name, const char* purpose, Arguments& arguments) {
  CLI::App* command = app.add_subcommand(name, purpose);
  command->add_option("file", arguments.inputs, "**kern, MusicXML, .mxl or ABC")->required();
  CLI::Option* output =
      command->add_option("-o,--output", arguments.output, "Write to this file; its extension picks the format");
  command->add_option("--out-dir", arguments.folder, "Write each file's result into this folder")->excludes(output);
  command->add_option("--tune", arguments.tune, "Only the ABC tune with this X: number")->check(CLI::PositiveNumber);
  return command;
}

}  // namespace

void add_convert_command(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = add_rewriting(app, "convert", "Convert between **kern, MusicXML and ABC, or to MIDI", *arguments);
  command->add_option("--format", arguments->format, "Where no extension gives it")
      ->check(CLI::IsMember({"kern", "musicxml", "mxl", "abc", "midi"}));
  command->callback([arguments] {
    if (arguments->output.empty() && arguments->format.empty())
      throw CLI::ValidationError("Give --output or --format.");
    rewrite_all(*arguments);
  });
}

void add_normalize_command(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = add_rewriting(app, "normalize", "Give the same music one spelling", *arguments);
  command->add_flag("--reduced", arguments->reduced,
                    "Write Transcoda's **kern target, without words, dynamics or stems");
  command->callback([arguments] { rewrite_all(*arguments); });
}

void add_validate_command(CLI::App& app) {
  const auto inputs = std::make_shared<std::vector<fs::path>>();
  CLI::App* command = app.add_subcommand("validate", "Check the syntax and the bar arithmetic of files");
  command->add_option("file", *inputs, "**kern, MusicXML, .mxl or ABC")->required();
  command->callback([inputs] {
    bool valid = true;
    for (const fs::path& input : *inputs) {
      try {
        const std::vector<std::string> faults = validate(input);
        for (const std::string& fault : faults) std::cout << input.string() << ": " << fault << '\n';
        valid = valid && faults.empty();
      } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        valid = false;
      }
    }
    if (!valid) throw CLI::RuntimeError(kFailed);
  });
}

}  // namespace primavista
