#pragma once

#include <array>

#include "layout/systems.h"

namespace primavista {

// The page with its staves drawn on, in red, green and blue bytes. Systems take turns in red and blue, asides
// are yellow, and a green block stands at the left between staves whose barlines are joined.
Grid<std::array<std::uint8_t, 3>> draw_layout(const InkPage& page, const Layout& layout);

}  // namespace primavista
