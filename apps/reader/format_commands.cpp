#include "base/text.h"
#include "commands.h"
#include "output.h"

namespace primavista {

void add_convert_command(CLI::App& app) {
  const auto paths = std::make_shared<std::pair<std::filesystem::path, std::filesystem::path>>();
  CLI::App* command = app.add_subcommand("convert", "Convert between **kern and MusicXML");
  command->add_option("file", paths->first)->required();
  command->add_option("-o,--output", paths->second, "Its extension picks the format")->required();
  command->callback([paths] {
    const Format format = output_format(paths->second);
    refuse_overwriting({Job{{paths->first}, paths->second}});
    const Score score = read_score(paths->first);
    emit(score, format, paths->second);
    warn(concat("Not read from ", paths->first.string()), score.left_out);
  });
}

}  // namespace primavista
