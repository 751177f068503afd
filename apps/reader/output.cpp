#include "output.h"

#include "base/files.h"
#include "base/text.h"
#include "commands.h"

namespace primavista {

namespace fs = std::filesystem;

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

Format output_format(const fs::path& output) {
  try {
    return format_of(output);
  } catch (const Error& error) {
    throw CLI::ValidationError(error.what());
  }
}

void warn(const std::string& lead, const std::set<std::string>& things, std::ostream& messages) {
  for (const std::string& thing : things) messages << (&thing == &*things.begin() ? lead + ": " : ", ") << thing;
  if (!things.empty()) messages << ".\n";
}

void emit(std::string_view text, const fs::path& output) {
  if (!output.empty()) write_file(output, text);
  if (output.empty() && !(std::cout << text << std::flush)) throw Error("Cannot write to standard output.");
}

void emit(std::span<const Score> tunes, Format format, const fs::path& output, std::ostream& messages) {
  emit(write_scores(tunes, format), output);
  std::set<std::string> losses;
  for (const Score& tune : tunes) losses.merge(losses_in(tune, format));
  warn(concat("Left out of ", output.empty() ? "the output" : output.string(), ", though MusicXML would hold it"),
       losses, messages);
}

}  // namespace primavista
