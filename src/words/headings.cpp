#include <regex>
#include <utility>

#include "words/place_words.h"

namespace primavista {
namespace {

// The text between a system and the one above it.
class Heading {
 public:
  Heading(Pile& pile, int lane) : pile_(pile), staff_(pile.words->staves[lane]), space_(pile.lanes[lane].space) {
    for (const StaffCurve& staff : pile.words->staves) left_ = std::min(left_, staff.left);
    for (Phrase& phrase : pile.phrases) {
      const Neighbours near = pile.neighbours(phrase);
      if (near.below == lane && near.down > 0.5F && near.up > 4 && phrase.letter_count() >= 2)
        phrases_.push_back(&phrase);
    }
    std::ranges::stable_sort(phrases_, {}, &Phrase::left);
    // Display type has wide spaces.
    for (std::size_t i = 0; i < phrases_.size(); ++i) {
      for (std::size_t j = i + 1; j < phrases_.size(); ++j) {
        Phrase &a = *phrases_[i], &b = *phrases_[j];
        if (std::abs(height(a) - height(b)) * space_ > 0.4F * a.size() || b.left() - a.right() > 3.5F * a.size() ||
            height(a) < 4)
          continue;
        a.append(std::exchange(b, {}));
        phrases_.erase(phrases_.begin() + static_cast<std::ptrdiff_t>(j--));
      }
    }
  }

  // The largest text that is centred, or else is large and well clear of the staff.
  Phrase* title(bool expected) const {
    const auto merit = [&](const Phrase* phrase) {
      const float size = phrase->size() / space_;

      const float direction = phrase->share(TextKind::direction);
      if (height(*phrase) < (direction > 0.5F ? 6 : 2)) return 0.F;
      if (is_centred(*phrase))
        return expected || (size > 1.6F && direction < 0.3F && height(*phrase) > 3) ? 1.3F * size : 0;
      return expected && size > 1.7F && height(*phrase) > 6 && direction < 0.5F && !is_flush_right(*phrase) ? size : 0;
    };
    const auto best = std::ranges::max_element(phrases_, {}, merit);
    return best != phrases_.end() && merit(*best) > 0 ? *best : nullptr;
  }

  // The highest name at the right margin.
  Phrase* composer() const {
    static const std::regex kOther(
        R"(\(?(op|opus|no|nr|bwv|k|kv|hob|page|arr|arranged|words|lyrics|text|trans\w*|ed|edited)\b.*)",
        std::regex::icase);
    Phrase* best = nullptr;
    for (Phrase* phrase : phrases_) {
      if (phrase->letters.empty() || !is_flush_right(*phrase) ||
          (height(*phrase) < 4.5F && phrase->share(TextKind::name) < 0.5F) || phrase->letter_count() < 4 ||
          height(*phrase) > 20 || std::regex_match(utf8_of(phrase->text()), kOther))
        continue;
      if (!best || height(*phrase) > height(*best)) best = phrase;
    }
    return best;
  }

  // Subtitles, credits and running titles are not kept, and must not be taken for directions.
  void clear_rest() {
    for (Phrase* phrase : phrases_) {
      if (!phrase->letters.empty() && phrase->share(TextKind::name) > 0.5F &&
          (is_centred(*phrase) || is_flush_right(*phrase)))
        phrase->letters.clear();
    }
    std::erase_if(pile_.phrases, [](const Phrase& phrase) { return phrase.letters.empty(); });
  }

 private:
  float height(const Phrase& phrase) const { return (staff_.at(phrase.centre()).y - phrase.baseline()) / space_ - 2; }
  bool is_centred(const Phrase& phrase) const {
    return std::abs(phrase.centre() - (left_ + staff_.right) / 2) < 0.08F * (staff_.right - left_);
  }
  bool is_flush_right(const Phrase& phrase) const {
    return phrase.left() > (left_ + staff_.right) / 2 && phrase.right() > staff_.right - 0.1F * (staff_.right - left_);
  }

  Pile& pile_;
  const StaffCurve& staff_;
  float space_;
  float left_ = 1e9F;  // Of the staves that are not indented.
  std::vector<Phrase*> phrases_;
};

// Empties the phrase, and gives its text if that is beyond doubt.
std::string take_text(Phrase* phrase) {
  if (!phrase) return {};
  const Phrase taken = std::exchange(*phrase, {});
  return taken.is_sure() ? utf8_of(taken.text()) : "";
}

}  // namespace

void place_headings(Transcription& result, std::span<Pile> piles) {
  for (Pile& pile : piles) {
    for (int i = 0; i < count_of(pile.lanes); ++i) {
      const Lane& lane = pile.lanes[i];
      if (lane.staff < 0 || (i > 0 && pile.lanes[i - 1].system == lane.system)) continue;
      const int bar = lane.slots.front().bar;
      auto piece = std::ranges::lower_bound(result.pieces, bar, {}, &Piece::bar);
      const bool expected = piece != result.pieces.end() && piece->bar == bar;
      // A page's running title begins no piece; a title does after a closing barline.
      const bool closed =
          expected || result.score.bars[bar - 1].repeat_end || result.score.bars[bar - 1].barline != Barline::single;
      Heading heading(pile, i);
      Phrase* title = closed ? heading.title(expected) : nullptr;
      if (title && !expected && i > 0) piece = result.pieces.insert(piece, {bar});
      if (expected || (title && i > 0)) {
        piece->title = take_text(title);
        piece->composer = take_text(heading.composer());
      }
      heading.clear_rest();
    }
  }
  result.score.title = result.pieces.front().title;
  result.score.composer = result.pieces.front().composer;
}

}  // namespace primavista
