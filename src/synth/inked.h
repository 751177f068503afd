// How a writer's inked signs are filed. A glyph's origin is on the staff position that it names or, for a flag, at its
// stem's tip.
#pragma once

namespace primavista {

// A head's `advance` is how far its stem lies to its right.
inline constexpr char32_t kInkedHead = 0xF100;
constexpr char32_t inked_head(bool hollow, bool stem_down, bool on_line) {
  return kInkedHead + 4 * hollow + 2 * stem_down + on_line;
}

// Whole words, which need not be legible.
inline constexpr char32_t kScribble = 0xF000;

}  // namespace primavista
