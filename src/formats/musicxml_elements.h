// The elements of MusicXML that can be read by themselves.
#pragma once

#include "formats/musicxml_nodes.h"
#include "primavista/score.h"

namespace primavista::musicxml {

inline std::string_view text_of(Node node, const char* child) { return trim(node.child_value(child)); }
inline std::string_view attribute_of(Node node, const char* name) { return node.attribute(name).value(); }

// The number that an element holds. Throws Error for one out of range.
int bounded(Node node, int fallback, int least, int most);

Note read_pitch(Node note);
void read_marks(Node notations, Event& event);
std::optional<Syllable> read_lyric(Node lyric);
Direction read_harmony(Node harmony);
std::optional<Meter> read_time(Node time);

// From a <metronome>, or else from a <sound>. Either may be missing.
std::optional<Tempo> read_tempo(Node metronome, Node sound);

// The title, the composer and the remarks.
void read_credits(Node root, Score& score);

// The notation that the score model has no place for.
std::set<std::string> omissions_in(Node root);

}  // namespace primavista::musicxml
