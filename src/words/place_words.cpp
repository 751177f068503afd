#include "words/place_words.h"

namespace primavista {
namespace {

// A part takes the first name that stands before one of its staves.
void name_parts(Score& score, std::span<const Pile> piles) {
  for (const Pile& pile : piles) {
    for (std::size_t i = 0; i < pile.lanes.size(); ++i) {
      if (pile.lanes[i].staff < 0) continue;
      std::string& name = score.parts[pile.lanes[i].part].name;
      if (name.empty()) name = pile.words->labels[i];
    }
  }
}

}  // namespace

void place_words(Transcription& result, std::span<const SheetWords* const> sheets) {
  if (result.score.bars.empty()) return;
  std::vector<Pile> piles = pile_up(result.score, sheets);
  name_parts(result.score, piles);
  place_chords(result.score, piles);
  place_lyrics(result.score, piles);
  place_headings(result, piles);
  place_directions(result.score, piles);
  for (Bar& bar : result.score.bars) {
    for (StaffBar& staff : bar.staves) std::ranges::stable_sort(staff.directions, {}, &Direction::onset);
  }
}

}  // namespace primavista
