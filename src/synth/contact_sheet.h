#pragma once

#include "primavista/image.h"
#include "synth/stock.h"

namespace primavista {

// Samples one under another, with their labels drawn on in colour. Each pixel is three values: red, green, blue.
// A diamond marks each symbol, in its family's colour; beside a note or rest stands its value, as in **kern.
Grid<std::array<std::uint8_t, 3>> draw_contact_sheet(const Stock& stock, int strips, std::uint64_t seed);

}  // namespace primavista
