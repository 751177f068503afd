#include "reader/pieces.h"

#include "layout/frames.h"
#include "score/normal_form.h"
#include "score/walk.h"

namespace primavista {
namespace {

struct Line {
  int bar = 0;
  Region box = {};
  float gap = 0;  // From the line above; 0 at the top of a page.
};

std::vector<Line> lines_of(const Score& score) {
  std::vector<Line> lines;
  for (int b = 0; b < count_of(score.bars); ++b) {
    if (b == 0 || score.bars[b].new_system) lines.push_back({b});
    lines.back().box = united(lines.back().box, box_of(score.bars[b]));
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Region &above = lines[i - 1].box, &box = lines[i].box;
    if (above.page == box.page) lines[i].gap = (box.top + box.bottom - above.top - above.bottom) / 2;
  }
  return lines;
}

}  // namespace

// A piece begins a line, and prints its meter. So may a new strain of the same tune, if the meter changes there.
std::vector<Piece> find_pieces(const Score& score) {
  if (score.bars.empty()) return {};
  const std::vector<Line> lines = lines_of(score);
  std::vector<float> gaps;
  for (const Line& line : lines) {
    if (line.gap > 0) gaps.push_back(line.gap);
  }
  std::ranges::sort(gaps);
  const float usual_gap = gaps.empty() ? 0 : gaps[gaps.size() / 3];

  std::vector<Piece> pieces = {{0, score.title, score.composer}};
  Meter meter;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    for (int b = lines[i - 1].bar; b < lines[i].bar; ++b) meter = score.bars[b].meter.value_or(meter);
    const Bar &first = score.bars[lines[i].bar], &last = score.bars[lines[i].bar - 1];
    if (!first.meter || first.meter->sign == Meter::Sign::hidden) continue;
    const bool final = last.barline == Barline::final;
    const bool closed = final || last.repeat_end || last.barline == Barline::double_thin;
    const bool restated = *first.meter == meter, apart = lines[i].gap > 1.2F * usual_gap || first.new_page;
    if (final || (closed && (restated || apart)) || (restated && apart && !first.new_page))
      pieces.push_back({lines[i].bar});
  }
  return pieces;
}

std::vector<Score> split_into_pieces(const Transcription& transcription) {
  const std::vector<Piece>& pieces = transcription.pieces;
  if (pieces.size() < 2) return {transcription.score};
  std::vector<Score> scores;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const int end = i + 1 < pieces.size() ? pieces[i + 1].bar : count_of(transcription.score.bars);
    Score& score = scores.emplace_back(excerpt(transcription.score, pieces[i].bar, end - pieces[i].bar));
    if (i == 0) continue;
    score.title = pieces[i].title;
    score.composer = pieces[i].composer;
  }
  return scores;
}

}  // namespace primavista
