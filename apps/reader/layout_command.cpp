#include "base/text.h"
#include "commands.h"
#include "layout/overlay.h"
#include "output.h"
#include "platform/png.h"

namespace primavista {

namespace fs = std::filesystem;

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
