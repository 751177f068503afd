#include "base/parallel.h"
#include "base/text.h"
#include "commands.h"
#include "console.h"
#include "inputs.h"
#include "output.h"
#include "primavista/review.h"
#include "read_options.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

struct ReadArguments {
  std::vector<fs::path> inputs;
  fs::path output;
  fs::path folder = {};
  fs::path model = PRIMAVISTA_MODEL;
  std::string format = {};
  std::optional<bool> split = {};
  bool resume = false;
  ReadOptions options = {};
};

// A score in some format, or a review of it.
struct Kind {
  std::optional<Format> format;
  std::string extension;
};

Kind kind_of(const ReadArguments& arguments) {
  if (arguments.format.empty() && !arguments.output.empty()) {
    const std::string extension = CLI::detail::to_lower(arguments.output.extension().string());
    if (extension == ".json" || extension == ".html") return {std::nullopt, extension};
    return {output_format(arguments.output), extension};
  }
  const std::optional<Format> format = format_named(arguments.format.empty() ? "kern" : arguments.format);
  return {format, format ? std::string(extension_of(*format)) : "." + arguments.format};
}

std::vector<Job> plan_jobs(const ReadArguments& arguments, const Kind& kind) {
  std::vector<Job> jobs;
  if (arguments.folder.empty()) jobs.push_back({{}, arguments.output});
  for (const Input& input : find_inputs(arguments.inputs)) {
    if (!arguments.folder.empty()) jobs.push_back({{}, arguments.folder / (input.name.string() + kind.extension)});
    jobs.back().inputs.push_back(input.path);
  }
  return jobs;
}

enum class Outcome : std::uint8_t { read, partly_read, failed, kept };

class Batch {
 public:
  explicit Batch(const ReadArguments& arguments)
      : arguments_(arguments), kind_(kind_of(arguments)), jobs_(plan_jobs(arguments, kind_)), console_(jobs_.size()) {
    refuse_overwriting(jobs_);
    if (arguments.split.value_or(false) && !kind_.format)
      throw CLI::ValidationError("--split needs a format of notes.");
    if ((arguments.resume || splits_files()) && jobs_[0].output.empty())
      throw CLI::ValidationError(concat(arguments.resume ? "--resume" : "--split", " needs -o or --out-dir."));
    for (const Job& job : jobs_) {
      for (const fs::path& input : job.inputs) inputs_.insert(fs::weakly_canonical(input));
    }
  }

  // Returns the exit status.
  int run() {
    // Much of a page's work is serial, so several files are read at once; more would take too much memory.
    constexpr int kMostAtOnce = 4;
    if (!arguments_.folder.empty()) fs::create_directories(arguments_.folder);
    const Reader reader(arguments_.model, PRIMAVISTA_WORDS_MODEL);
    const int threads = arguments_.options.threads > 0 ? arguments_.options.threads : core_count();
    const int at_once = std::min({threads, count_of(jobs_), kMostAtOnce});
    std::vector<Outcome> outcomes(jobs_.size(), Outcome::failed);
    parallel_for(count_of(jobs_), at_once, [&](int index) {
      std::ostringstream messages;
      try {
        outcomes[index] = is_done(jobs_[index]) ? Outcome::kept : read(reader, index, threads / at_once, messages);
      } catch (const Error& error) {
        messages << error.what() << '\n';
      } catch (const std::exception& error) {
        messages << "Cannot finish " << jobs_[index].inputs[0].string() << ": " << error.what() << ".\n";
      }
      console_.finish(index, messages.str());
    });
    const auto count = [&](Outcome outcome) { return std::ranges::count(outcomes, outcome); };
    if (jobs_.size() > 1) {
      std::cerr << "Of " << jobs_.size() << " files, " << count(Outcome::read) << " read in full, "
                << count(Outcome::partly_read) << " in part and " << count(Outcome::failed) << " not at all"
                << (arguments_.resume ? concat("; ", count(Outcome::kept), " done before") : "")
                << ". Bars to check: " << doubtful_ << " of " << bars_ << ".\n";
    }
    if (count(Outcome::failed) == count_of(jobs_)) return kFailed;
    return count(Outcome::failed) + count(Outcome::partly_read) > 0 ? kPartlyRead : 0;
  }

 private:
  bool splits_files() const { return arguments_.split.value_or(false) && kind_.format != Format::abc; }

  static fs::path piece_of(const fs::path& output, int number) {
    return output.parent_path() / concat(output.stem().string(), '-', number, output.extension().string());
  }

  // A file appears whole or not at all, and the first piece is written last.
  bool is_done(const Job& job) const {
    const fs::path result = splits_files() ? piece_of(job.output, 1) : job.output;
    std::error_code ignored;
    return arguments_.resume && fs::is_regular_file(result, ignored) &&
           std::ranges::all_of(job.inputs, [&](const fs::path& input) {
             return input != "-" && fs::last_write_time(input, ignored) <= fs::last_write_time(result, ignored);
           });
  }

  Outcome read(const Reader& reader, int index, int threads, std::ostream& messages) {
    const Job& job = jobs_[index];
    ReadOptions options = arguments_.options;
    options.threads = threads;
    options.pictures = kind_.extension == ".html";
    options.progress = [&](const Progress& at) {
      console_.advance(index, (static_cast<float>(at.page) + at.share) / static_cast<float>(at.pages));
      return true;
    };
    const Transcription result = reader.read(job.inputs, options);
    for (const std::string& message : result.skipped) messages << message << '\n';
    for (const std::string& message : result.warnings) messages << message << '\n';
    if (result.score.bars.empty()) return Outcome::failed;
    if (job.output.empty()) console_.erase();
    if (!arguments_.folder.empty()) fs::create_directories(job.output.parent_path());
    write(result, job.output, messages);
    bars_ += count_of(result.score.bars);
    doubtful_ += static_cast<int>(std::ranges::count_if(result.score.bars, needs_checking));
    return result.skipped.empty() ? Outcome::read : Outcome::partly_read;
  }

  void write(const Transcription& result, const fs::path& output, std::ostream& messages) const {
    if (!kind_.format) return emit(kind_.extension == ".html" ? write_html(result) : write_json(result), output);
    const bool tunes = kind_.format == Format::abc && result.score.staff_count() == 1;
    if (!arguments_.split.value_or(tunes)) return emit({&result.score, 1}, *kind_.format, output, messages);
    const std::vector<Score> pieces = split_into_pieces(result);
    if (!splits_files()) return emit(pieces, *kind_.format, output, messages);
    for (int i = count_of(pieces); i > 0; --i) {
      const fs::path path = piece_of(output, i);
      if (inputs_.contains(fs::weakly_canonical(path)))
        throw Error(concat(path.string(), " would overwrite an input."));
      emit({&pieces[i - 1], 1}, *kind_.format, path, messages);
    }
  }

  const ReadArguments& arguments_;
  Kind kind_;
  std::vector<Job> jobs_;
  std::set<fs::path> inputs_;
  Console console_;
  std::atomic<int> bars_ = 0, doubtful_ = 0;
};

}  // namespace

void add_read_command(CLI::App& app) {
  const auto arguments = std::make_shared<ReadArguments>();
  CLI::App* command = app.add_subcommand("read", "Read images or PDFs of music");
  command
      ->add_option("input", arguments->inputs,
                   "Files, folders or - for standard input: the pages of one score or, with --out-dir, a score each")
      ->required();
  CLI::Option* output =
      command->add_option("-o,--output", arguments->output, "Write to this file; its extension picks the format");
  command->add_option("--out-dir", arguments->folder, "Write each input's score into this folder")->excludes(output);
  command->add_option("--format", arguments->format, "The default is kern")
      ->check(CLI::IsMember({"kern", "musicxml", "mxl", "abc", "midi", "json", "html"}));
  command->add_flag("--resume", arguments->resume, "Keep each result that is there and is no older than its input");
  command->add_flag_function(
      "--split,!--no-split", [arguments](std::int64_t count) { arguments->split = count > 0; },
      "Write each tune or movement by itself; the default for a melody in ABC");
  command->add_flag_callback(
      "--no-text", [arguments] { arguments->options.text = false; }, "Do not read titles, lyrics or other words");
  add_read_options(*command, arguments->options);
  command->add_option("--model", arguments->model, "A model from primavista-train export");
  command->add_option("--threads", arguments->options.threads, "The default is one for each core")
      ->check(CLI::Range(1, 1024));
  command->callback([arguments] {
    if (const int status = Batch(*arguments).run(); status != 0) throw CLI::RuntimeError(status);
  });
}

}  // namespace primavista
