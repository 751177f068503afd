// Chord symbols, between the score's text ("F#m7b5/A") and the named parts that MusicXML and **mxhm use.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace primavista {

struct ChordSymbol {
  struct Letter {
    char step = 'C';
    int alter = 0;
  };
  struct Degree {
    int value = 0;
    int alter = 0;
  };
  Letter root;
  std::string suffix = {};  // As printed: "m7b5".
  std::optional<Letter> bass = {};

  std::string text() const;
  std::string_view kind() const;        // As MusicXML names it; "other" if the suffix is not understood.
  std::vector<Degree> degrees() const;  // What the suffix adds to the kind, or alters in it.
};

// Nothing, for words such as "Fine".
std::optional<ChordSymbol> parse_chord_symbol(std::string_view text);

// The usual suffix of a kind; nothing for one that is not known.
std::optional<std::string_view> chord_suffix(std::string_view kind);

}  // namespace primavista
