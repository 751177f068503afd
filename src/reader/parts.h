#pragma once

#include <map>
#include <vector>

#include "primavista/reader.h"
#include "reader/reading.h"

namespace primavista {

// Which staff of the score each staff of each system is. The fullest system sets the parts, unless they are given.
struct PartPlan {
  std::vector<Part> parts;
  std::map<const Reading*, std::vector<int>> staves;
};

PartPlan plan_parts(const std::vector<Reading>& systems, const Hints& hints);

}  // namespace primavista
