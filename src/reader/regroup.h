// The layout is geometry alone. Here it is checked against what the networks saw on its staves.
#pragma once

#include <vector>

#include "layout/systems.h"
#include "reader/reading.h"

namespace primavista {

// Sets aside blank systems, drum staves and five-line tablature. Parts staves that stray ink tied together, and
// joins those that nothing ties, by whether their barlines agree. There is a reading for each of the layout's systems.
Layout regroup(const InkPage& page, const Layout& layout, const std::vector<Reading>& readings);

}  // namespace primavista
