// The second half of reading words, which needs the notes: telling what each phrase is for, and putting it there.
#pragma once

#include "primavista/reader.h"
#include "words/lanes.h"

namespace primavista {

// The score's regions are in the ink of `sheets`. Parts that have names keep them.
void place_words(Transcription& result, std::span<const SheetWords* const> sheets);

// Its steps, in order.
void place_chords(Score& score, std::span<Pile> piles);
void place_lyrics(Score& score, std::span<Pile> piles);
void place_headings(Transcription& result, std::span<Pile> piles);
void place_directions(Score& score, std::span<Pile> piles);

}  // namespace primavista
