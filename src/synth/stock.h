// A folder of everything that samples are drawn from. Drawing needs nothing else: no engraver, no font library.
#pragma once

#include <filesystem>
#include <vector>

#include "synth/engraving.h"
#include "synth/typeface.h"

namespace primavista {

struct TypefaceFile {
  static constexpr std::string_view kKind = "set of typefaces", kName = "typefaces.bin";
  static constexpr int kVersion = 1;
  std::vector<Typeface> typefaces;

  void fields(auto& archive) { archive(typefaces); }
};

struct EngravingFile {
  static constexpr std::string_view kKind = "set of engravings", kExtension = ".engravings";
  static constexpr int kVersion = 1;
  std::vector<Engraving> training;
  std::vector<Engraving> held_out;  // From works that are never trained on.

  void fields(auto& archive) { archive(training, held_out); }
};

struct Stock {
  std::vector<Typeface> typefaces;
  std::vector<Engraving> training;
  std::vector<Engraving> held_out;
};

Stock load_stock(const std::filesystem::path& folder);

}  // namespace primavista
