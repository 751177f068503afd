// Clefs and keys are restated on every system, so each one that is read is weighed against the others.
#pragma once

#include <map>
#include <vector>

#include "reader/bars.h"
#include "reader/parts.h"

namespace primavista {

// What each clef on one staff of the score is.
std::map<const Symbol*, Clef> find_clefs(const std::vector<SpottedBar>& bars, const PartPlan& plan, int staff);

// The key of one staff of the score in each bar.
std::vector<int> find_keys(const std::vector<SpottedBar>& bars, const PartPlan& plan, int staff);

}  // namespace primavista
