#pragma once

#include <array>

#include "layout/systems.h"

namespace primavista {

using Colour = std::array<std::uint8_t, 3>;
using Picture = Grid<Colour>;

// The page with its staves drawn on, in red, green and blue bytes. Systems take turns in red and blue, asides
// are yellow, and a green block stands at the left between staves of one group.
Picture draw_layout(const InkPage& page, const Layout& layout);

Picture side_by_side(const Picture& left, const Picture& right);

}  // namespace primavista
