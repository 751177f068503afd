#pragma once

#include <vector>

#include "reader/bars.h"
#include "reader/parts.h"

namespace primavista {

// The key of one staff of the score in each bar. Signatures are restated on every staff of every system,
// so each is weighed against the others.
std::vector<int> find_keys(const std::vector<SpottedBar>& bars, const PartPlan& plan, int staff);

}  // namespace primavista
