#pragma once

#include <optional>
#include <vector>

#include "synth/typeface.h"

namespace primavista {

// One of a writer's glyphs for the code; null if there is none, or no writer.
const Glyph* sample_of(const Typeface* writer, char32_t code, Random& random);

// One imaginary copyist. Nothing comes out the same twice.
class Hand {
 public:
  Hand(const std::vector<Typeface>& typefaces, Random& random);

  float pen_width() const { return width_; }
  float slant() const { return slant_; }

  // Moves heads, with their labels, to where this hand puts them against their stems.
  void place_heads(Engraving& engraving, Random& random) const;

  // Some hands write dynamics as they write words.
  void spell_dynamics(Engraving& engraving) const;

  // Nothing, for a symbol that must come from a font.
  std::optional<Outline> write(const Shape& shape, Random& random) const;
  std::optional<Outline> write(const Words& words, Random& random) const;

 private:
  Outline inked(const Glyph& glyph, Point origin, Point scale, Random& random) const;
  std::optional<Outline> dynamic(const Shape& shape, const Typeface* writer, Random& random) const;
  Outline beam(const Shape& shape, Random& random) const;
  float stem_offset(bool hollow, bool down, Random& random) const;
  Outline trace(const Outline& strokes, float width) const;
  Outline line(Point from, Point to, float width, Random& random) const;
  Outline head(const Shape& shape, Random& random) const;
  Outline flags(const Shape& shape, Random& random) const;
  std::optional<Outline> sign(const Shape& shape, Random& random) const;
  Point stray(float reach, Random& random) const { return Point{random.around(reach), random.around(reach)} * haste_; }

  std::uint64_t seed_;
  std::vector<const Typeface*> writers_;  // Of pen strokes.
  std::vector<const Typeface*> inkers_;
  const Typeface* inker_ = nullptr;  // Whose heads this hand copies, if anyone's.
  float width_;                      // Of the pen, in staff spaces.
  float nib_;                        // How much wider strokes across are than strokes down.
  float haste_;                      // Scales every inaccuracy.
  float slant_;
  float beam_width_;
  float beam_spread_;
  float ring_size_;  // The half width of a hollow head.
  float ledger_scale_;
  float dot_length_;
  Point head_size_;  // The half axes of a black head.
  float head_tilt_;
  float stem_gap_;    // Between a head and its stem.
  float stem_lack_;   // Between a stem and its beam.
  bool stems_right_;  // Even those that point down.
  Point flag_reach_;
  float flag_curl_;
};

}  // namespace primavista
