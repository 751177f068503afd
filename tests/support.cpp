#include "support.h"

#include <cstdlib>

#include "engrave/augment.h"

namespace primavista {

Score random_score(std::uint64_t seed) {
  Random random(seed);
  return vary_music(read_score(kRoot / "examples/minuet.krn"), random);
}

Engraver& engraver() {
  static Engraver shared;
  return shared;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "primavista-XXXXXX";
  if (!mkdtemp(name.data())) throw Error("Cannot make a temporary folder.");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace primavista
