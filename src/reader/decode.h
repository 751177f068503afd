#pragma once

#include <vector>

#include "primavista/reader.h"
#include "reader/reading.h"

namespace primavista {

// The likeliest score that the systems, one after another, can be. It is valid whatever the networks said.
Score decode(const std::vector<Reading>& systems, int threads, const Hints& hints = {});

}  // namespace primavista
