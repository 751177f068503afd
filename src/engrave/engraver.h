#pragma once

#include <memory>
#include <vector>

#include "primavista/score.h"
#include "synth/engraving.h"
#include "synth/typeface.h"

namespace vrv {
class Toolkit;
}

namespace primavista {

// The music fonts that come with Verovio.
const std::vector<Typeface>& bundled_typefaces();

// Lays scores out with Verovio. Verovio has global state: use one engraver to a process, on one thread.
class Engraver {
 public:
  Engraver();
  ~Engraver();

  // The systems of `score`, in a random house style or, given none, in Verovio's own.
  // Notes under an octave line are moved and labelled; the line itself is left for add_octave_lines().
  std::vector<Engraving> engrave(const Score& score, Random* style);

 private:
  std::unique_ptr<vrv::Toolkit> toolkit_;
};

}  // namespace primavista
