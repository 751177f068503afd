#include "oracle.h"

#include <set>

#include "layout/systems.h"
#include "reader/decode.h"
#include "synth/pages.h"

namespace primavista {

Reading true_reading(const Engraving& system, const std::vector<bool>& joined) {
  constexpr float kCertain = 20, kLeftMargin = 5;
  std::vector<Label> labels;
  std::vector<Spot> spots;
  std::set<std::tuple<Family, int, int, int>> cells;
  for (Label label : system.labels) {
    Spot& spot = label.spot;
    spot.x += kLeftMargin;
    if (spot.row < 0 || spot.row >= kRows || !cells.emplace(spot.family, spot.staff, spot.row, spot.column()).second)
      continue;
    label.set(Head::real, 1);
    label.set(Head::row_error, kMostRowError);
    labels.push_back(label);
    spots.push_back(spot);
  }
  Networks::Answers answers{std::vector<float>(labels.size() * kLogitCount), {}};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (int head = 0; head < kHeadCount; ++head) {
      if (labels[i].classes[head] != Label::kUnset)
        answers.logits[i * kLogitCount + kClassOffsets[head] + labels[i].classes[head]] = kCertain;
    }
  }
  for (int link = 0; link < kLinkCount; ++link) {
    for (const Label& a : labels) {
      for (const Label& b : labels) answers.links.push_back(a.linked(b, link) ? kCertain : -kCertain);
    }
  }
  Reading reading;
  reading.joined = joined;
  reading.set_answers(spots, answers);
  return reading;
}

Score read_with_oracle(Engraver& engraver, const Score& score, Random* style) {
  const std::vector<Engraving> systems = engraver.engrave(score, style);
  const std::optional<InkPage> page = extract_ink(draw_page(systems, bundled_typefaces()));
  const Layout layout = page ? group_staves(*page, find_staves(*page)) : Layout();
  if (layout.systems.size() != systems.size()) return {};
  std::vector<Reading> readings;
  for (std::size_t i = 0; i < systems.size(); ++i) {
    if (layout.systems[i].staves.size() != systems[i].staves.size()) return {};
    readings.push_back(true_reading(systems[i], layout.systems[i].joined));
  }
  return decode(readings, 1);
}

}  // namespace primavista
