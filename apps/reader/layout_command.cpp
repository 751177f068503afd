#include "base/parallel.h"
#include "base/text.h"
#include "commands.h"
#include "layout/overlay.h"
#include "output.h"
#include "platform/onnx_networks.h"
#include "platform/png.h"
#include "reader/page.h"

namespace primavista {
namespace {

struct LayoutArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path model = PRIMAVISTA_MODEL;
  int page = 1;
};

void draw(const LayoutArguments& arguments) {
  refuse_overwriting({Job{{arguments.input}, arguments.output}});
  const ImageFile file(arguments.input);
  if (arguments.page > file.pages())
    throw Error(concat(arguments.input.string(), " has no page ", arguments.page, "."));
  const std::unique_ptr<Networks> networks = load_networks(arguments.model);
  Picture picture;
  PageTools tools = {*networks, core_count()};
  tools.inspect = [&](const InkPage& ink, const Layout& layout) {
    picture = side_by_side(picture, draw_layout(ink, layout));
  };
  read_page(tools, file.load(arguments.page - 1));
  if (picture.values.empty()) throw Error(concat("No music found in ", file.name_of(arguments.page - 1), "."));
  save_png(arguments.output, picture);
}

}  // namespace

void add_layout_command(CLI::App& app) {
  const auto arguments = std::make_shared<LayoutArguments>();
  CLI::App* command = app.add_subcommand("layout", "Draw the staves and systems that are found on a page");
  command->add_option("input", arguments->input)->required();
  command->add_option("-o,--output", arguments->output, "The PNG to write")->required();
  command->add_option("--page", arguments->page, "The default is the first")->check(CLI::PositiveNumber);
  command->add_option("--model", arguments->model, "A model from primavista-train export");
  command->callback([arguments] { draw(*arguments); });
}

}  // namespace primavista
