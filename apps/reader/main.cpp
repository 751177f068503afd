#include "commands.h"

int main(int argc, char** argv) {
  CLI::App app("Reads sheet music.", "primavista");
  app.set_version_flag("--version", PRIMAVISTA_VERSION);
  primavista::add_read_command(app);
  primavista::add_convert_command(app);
  primavista::add_normalize_command(app);
  primavista::add_validate_command(app);
  primavista::add_eval_command(app);
  primavista::add_share_command(app);
  primavista::add_layout_command(app);
  return primavista::run_command(app, argc, argv);
}
