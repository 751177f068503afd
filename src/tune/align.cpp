#include "tune/align.h"

#include <map>

namespace primavista {
namespace {

// The spotter's logits for one staff, over all its systems end to end.
class Heat {
 public:
  Heat(const Networks& networks, std::span<const Sample> systems, int staff) {
    for (const Sample& system : systems) {
      const int columns = system.strips[staff].width / kCellPx;
      const std::vector<float> heat = networks.spot(cells_of(system.strips[staff])).heat;
      for (std::size_t line = 0; line < lines_.size(); ++line)
        std::copy_n(&heat[line * columns], columns, std::back_inserter(lines_[line]));
      starts.push_back(starts.back() + columns);
    }
  }

  float at(Family family, int row, int column) const {
    const bool inside = row >= 0 && row < kRows && column >= 0 && column < starts.back();
    return inside ? lines_[static_cast<int>(family) * kRows + row][column] : -8;
  }

  // How well a symbol fits a column, and as what: its stem may point the other way, and a rest may stand higher or
  // lower.
  std::pair<float, Spot> fit(Spot spot, int column) const {
    constexpr float kOtherStem = 0.3F, kOtherRow = 1.5F;
    std::pair best(-100.F, spot);
    const bool note = is_note(spot.family), free = spot.family == Family::rest;
    for (int row = spot.row - (free ? 5 : 1); row <= spot.row + (free ? 5 : 1); ++row) {
      for (int turn = 0; turn <= note; ++turn) {
        const auto family = static_cast<Family>(static_cast<int>(spot.family) ^ turn);
        const float score = at(family, row, column) - kOtherStem * static_cast<float>(turn) -
                            (row == spot.row ? 0
                             : free          ? 0.1F
                                             : kOtherRow);
        const auto kept = static_cast<std::int16_t>(free ? row : spot.row);
        if (score > best.first) best = {score, {family, spot.staff, kept, static_cast<float>(column) + 0.5F}};
      }
    }
    return best;
  }

  std::pair<float, Spot> best_fit(const Spot& spot, int first, int last) const {
    std::pair best = fit(spot, first);
    for (int column = first + 1; column <= last; ++column)
      best = std::max(best, fit(spot, column), [](auto a, auto b) { return a.first < b.first; });
    return best;
  }

  std::vector<int> starts = {0};  // Of each system, and the end.

 private:
  std::array<std::vector<float>, std::size_t{kFamilyCount} * kRows> lines_;
};

// Symbols that stand above one another.
using Slice = std::vector<Label>;

std::pair<float, Spot> fit_in(const Heat& heat, const Slice& slice, const Label& label, int column) {
  const int middle = column + nearest(label.spot.x - slice[0].spot.x), slack = &label == slice.data() ? 0 : 2;
  return heat.best_fit(label.spot, middle - slack, middle + slack);
}

// The column of each slice, in order and all at once, or -1 for one that is better left out. A note never is.
std::vector<int> place(const Heat& heat, const std::vector<Slice>& slices, int first, int end) {
  constexpr float kLeastSeen = -4.5F, kNever = -30;
  constexpr int kLeastGap = 2;
  const int width = end - first + kLeastGap;
  // totals[c] is the best score of the slices so far, in the columns before c, less the gap.
  std::vector<float> totals(width + 1);
  enum class Step : std::uint8_t { wait, skip, take };
  Grid<Step> steps(width + 1, count_of(slices));
  for (int i = 0; i < count_of(slices); ++i) {
    const std::vector<float> before = totals;
    const float skipped =
        (is_timed(slices[i][0].spot.family) ? kNever : kLeastSeen) * static_cast<float>(slices[i].size());
    for (int c = 0; c <= width; ++c) {
      std::pair best(before[c] + skipped, Step::skip);
      if (c > 0) best = std::max(best, {totals[c - 1], Step::wait});
      if (c > kLeastGap) {
        float score = before[c - kLeastGap];
        for (const Label& label : slices[i]) score += fit_in(heat, slices[i], label, first + c - kLeastGap - 1).first;
        best = std::max(best, {score, Step::take});
      }
      std::tie(totals[c], steps.at(c, i)) = best;
    }
  }
  std::vector<int> columns(slices.size(), -1);
  for (int i = count_of(slices) - 1, c = width; i >= 0;) {
    const Step step = steps.at(c, i);
    if (step == Step::take) columns[i] = first + c - kLeastGap - 1;
    c -= step == Step::take ? kLeastGap : step == Step::wait;
    i -= step != Step::wait;
  }
  return columns;
}

// One staff's music in order, without the meter that a line's end announces, or the clef and key that the next
// restates.
std::vector<Slice> slices_of(std::span<const Engraving> engraved, int staff) {
  std::vector<Slice> slices;
  for (const Engraving& system : engraved) {
    std::vector<Label> labels;
    std::ranges::copy_if(system.labels, std::back_inserter(labels), [&](const Label& label) {
      return label.spot.staff == staff && label.spot.family != Family::sign &&
             label.spot.family != Family::accidental && label.spot.row >= 0 && label.spot.row < kRows;
    });
    std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.spot.x; });
    const bool restates = &system != engraved.data();
    const auto first = std::ranges::find_if(labels, [&](const Label& l) {
      return !restates || (l.spot.family != Family::clef && l.spot.family != Family::key);
    });
    const auto end = labels.end() - (first != labels.end() && labels.back().spot.family == Family::meter);
    for (auto label = first; label != end; ++label) {
      if (label == first || !label->linked(slices.back()[0], static_cast<int>(Link::onset))) slices.emplace_back();
      slices.back().push_back(*label);
    }
  }
  return slices;
}

class StaffAligner {
 public:
  StaffAligner(const Networks& networks, std::span<Sample> systems, int staff)
      : heat_(networks, systems, staff), systems_(systems), staff_(staff) {}

  void align(const std::vector<Slice>& slices) {
    const std::vector<int> columns = place(heat_, slices, 0, heat_.starts.back());
    int system = 0;
    for (std::size_t i = 0; i < slices.size(); ++i) {
      const Family family = slices[i][0].spot.family;
      if (family == Family::clef) clef_ = slices[i];
      if (family == Family::key && (i == 0 || slices[i - 1][0].spot.family != Family::key)) key_.clear();
      if (family == Family::key && slices[i][0].get(Head::accidental) != static_cast<int>(Accidental::natural))
        key_.push_back(slices[i]);
      if (columns[i] < 0) continue;
      if (system_at(columns[i]) > system && family != Family::clef)
        restate(heat_.starts[system_at(columns[i])], columns[i] - 1);
      system = system_at(columns[i]);
      add(slices[i], columns[i]);
    }
    keep_signs();
  }

  int notes = 0;
  int seen_notes = 0;

 private:
  int system_at(int column) const {
    return static_cast<int>(std::upper_bound(heat_.starts.begin() + 1, heat_.starts.end() - 1, column) -
                            heat_.starts.begin()) -
           1;
  }

  void add(Label label, Spot spot) {
    const int system = system_at(spot.column());
    spot.x -= static_cast<float>(heat_.starts[system]);
    label.spot = spot;
    if (spot.x >= 0 && spot.row >= 0 && spot.row < kRows) systems_[system].labels.push_back(label);
  }

  void add(const Slice& slice, int column) {
    for (const Label& truth : slice) {
      Label label = truth;
      const Spot spot = fit_in(heat_, slice, truth, column).second;
      if (is_note(spot.family)) {
        ++notes;
        seen_notes += heat_.at(spot.family, spot.row, spot.column()) > -4;
        add_accidental(label, spot);
      }
      // Transcriptions often leave out slurs and marks, so their absence says nothing.
      for (int head = 0; head < kHeadCount; ++head) {
        const auto name = static_cast<Head>(head);
        const bool optional = name >= Head::first_mark || name == Head::slur_starts || name == Head::slur_stops ||
                              name == Head::tuplet_shown;
        if (optional && (label.get(name) == 0 || name == Head::tuplet_shown)) label.classes[head] = Label::kUnset;
      }
      add(label, spot);
    }
  }

  // The page may have a reminder that the transcription lacks, or the reverse.
  void add_accidental(Label& note, const Spot& head) {
    const bool expected = note.get(Head::accidental) != 0;
    const auto [score, spot] =
        heat_.best_fit({Family::accidental, head.staff, head.row}, head.column() - 6, head.column() - 2);
    const bool seen = score > (expected ? -5 : 0.5F);
    if (seen != expected) note.set(Head::accidental, -1);
    Label sign;
    sign.set(Head::accidental, note.get(Head::accidental));
    if (seen) add(sign, spot);
  }

  // Most lines open with the clef and key again.
  void restate(int first, int end) {
    std::vector<Slice> opening = key_;
    if (!clef_.empty()) opening.insert(opening.begin(), clef_);
    const std::vector<int> columns = place(heat_, opening, first, std::max(first, end));
    for (std::size_t i = 0; i < opening.size(); ++i) {
      if (columns[i] >= 0) add(opening[i], columns[i]);
    }
  }

  // Dynamics, endings and chord symbols stay as the spotter has them.
  void keep_signs() {
    std::vector<float> signs(std::size_t{kFamilyCount} * kRows * heat_.starts.back(), -8);
    for (int i = 0, width = heat_.starts.back(); i < kRows * width; ++i)
      signs[static_cast<int>(Family::sign) * kRows * width + i] = heat_.at(Family::sign, i / width, i % width) - 1.6F;
    for (const Spot& spot : find_spots(signs, staff_, heat_.starts.back())) add(Label(), spot);
  }

  Heat heat_;
  std::span<Sample> systems_;
  int staff_;
  Slice clef_;
  std::vector<Slice> key_;
};

}  // namespace

float align(const Networks& networks, std::span<const Engraving> engraved, std::span<Sample> systems) {
  int notes = 0, seen = 0;
  for (Sample& system : systems) system.labels.clear();
  for (int staff = 0; staff < count_of(systems[0].strips); ++staff) {
    StaffAligner aligner(networks, systems, staff);
    aligner.align(slices_of(engraved, staff));
    notes += aligner.notes;
    seen += aligner.seen_notes;
  }
  return static_cast<float>(seen) / static_cast<float>(std::max(1, notes));
}

}  // namespace primavista
