#pragma once

#include <vector>

#include "layout/systems.h"

namespace primavista {

// Makes the staves under a brace a pair, and parts two that only a bracket holds. Systems of one size are taken to
// be alike, so a brace that is missed on one is known from the others.
void find_keyboards(const InkPage& page, std::vector<System>& systems);

}  // namespace primavista
