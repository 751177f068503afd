#pragma once

#include <CLI/CLI.hpp>
#include <iostream>

namespace primavista {

inline constexpr int kFailed = 1, kUsage = 2, kPartlyRead = 3;

void add_read_command(CLI::App& app);
void add_layout_command(CLI::App& app);
void add_convert_command(CLI::App& app);
void add_normalize_command(CLI::App& app);
void add_validate_command(CLI::App& app);
void add_eval_command(CLI::App& app);
void add_share_command(CLI::App& app);

void add_synth_command(CLI::App& app);
void add_engrave_command(CLI::App& app);
void add_finetune_command(CLI::App& app);

// From now on, Ctrl-C only sets the flag that this returns.
const std::atomic<bool>& catch_interrupts();

// Parses the arguments, which runs the chosen command, and returns the exit status.
inline int run_command(CLI::App& app, int argc, char** argv) {
  try {
    app.require_subcommand(1)->parse(argc, argv);
    return 0;
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsage;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return kFailed;
  }
}

}  // namespace primavista
