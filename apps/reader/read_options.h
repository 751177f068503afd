#pragma once

#include "commands.h"
#include "primavista/reader.h"

namespace primavista {

// --pages, --region and the hints. `options` must outlive the command.
void add_read_options(CLI::App& command, ReadOptions& options);

}  // namespace primavista
