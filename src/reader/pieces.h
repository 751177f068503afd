#pragma once

#include <vector>

#include "primavista/reader.h"

namespace primavista {

// Where each tune or movement begins; the first at bar 0. The score's regions must be upright.
std::vector<Piece> find_pieces(const Score& score);

}  // namespace primavista
