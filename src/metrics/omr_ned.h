#pragma once

#include "metrics/notation.h"

namespace primavista {

using CountsByKind = decltype(Errors::by_kind);

// OMR-NED (Martinez-Sevilla et al., ISMIR 2025), aligned as musicdiff 5.2 aligns it.
CountsByKind omr_ned(const Notation& truth, const Notation& prediction);

}  // namespace primavista
