#include "error_causes.h"

#include "score/walk.h"

namespace primavista {
namespace {

// So many notes running that are all missing, or all extra, are a passage in the wrong place.
constexpr int kPassage = 12;

struct Played {
  const Event* event;
  const Note* note;
  int bar;

  bool operator==(const Played& other) const {
    return note->pitch.midi() == other.note->pitch.midi() && event->length == other.event->length;
  }
};

std::vector<Played> notes_of(const Score& score, int staff) {
  std::vector<Played> notes;
  for_each_event(score, [&](const Event& event, Place place) {
    if (place.staff != staff || event.hidden) return;
    for (const Note& note : event.notes) notes.push_back({&event, &note, place.bar});
  });
  std::ranges::stable_sort(notes, {}, [](const Played& p) {
    return std::tuple(p.bar, p.event->onset, !p.event->is_grace(), p.event->is_grace() ? 0 : p.note->pitch.midi());
  });
  return notes;
}

// `truth` and `read` are places in the two lists; the edit takes a note from one of them, or from both.
struct Edit {
  int truth, read;
  bool missing, extra;
};

std::vector<Edit> edits_between(const std::vector<Played>& truth, const std::vector<Played>& read) {
  Grid<int> costs(count_of(read) + 1, count_of(truth) + 1);
  const auto swapped = [&](int t, int r) { return costs.at(r - 1, t - 1) + (truth[t - 1] != read[r - 1]); };
  for (int t = 0; t < costs.height; ++t) {
    for (int r = 0; r < costs.width; ++r)
      costs.at(r, t) =
          t == 0 || r == 0 ? t + r : std::min({swapped(t, r), costs.at(r - 1, t) + 1, costs.at(r, t - 1) + 1});
  }
  std::vector<Edit> edits;
  for (int t = count_of(truth), r = count_of(read); t + r > 0;) {
    const bool missing = t > 0 && costs.at(r, t) == costs.at(r, t - 1) + 1,
               extra = !missing && r > 0 && costs.at(r, t) == costs.at(r - 1, t) + 1;
    t -= !extra;
    r -= !missing;
    if (missing || extra || truth[t] != read[r]) edits.push_back({t, r, missing, extra});
  }
  return edits;
}

bool holds(const Region& box, const Region& inner) {
  const float x = (inner.left + inner.right) / 2, y = (inner.top + inner.bottom) / 2;
  return box.page == inner.page && x > box.left && x < box.right && y > box.top && y < box.bottom;
}

using Cause = std::pair<std::string_view, std::string_view>;

class Detective {
 public:
  Detective(const Score& read, std::span<const Sighting> sightings) : sightings_(sightings), used_(sightings.size()) {
    for_each_event(read, [&](const Event& event, Place) {
      for (const Note& note : event.notes) {
        if (const Sighting* sighting = sighting_of(note)) used_[sighting - sightings.data()] = true;
      }
    });
  }

  Cause missing(Region gap) const {
    const float reach = 2 * (gap.bottom - gap.top);
    gap = {gap.page, gap.left, gap.top - reach, gap.right, gap.bottom + reach};
    float real = -1;
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
      if (!used_[i] && holds(gap, sightings_[i].region))
        real = std::max(real, sightings_[i].symbol.probability(Head::real));
    }
    return {real < 0 ? "spotting" : real < 0.5F ? "reading" : "decoding", "missing note"};
  }

  Cause extra(const Played& read) const {
    const Sighting* sighting = sighting_of(*read.note);
    return {sighting && sighting->symbol.best(Head::real) == 0 ? "decoding" : "spotting", "extra note"};
  }

  Cause wrong(const Played& truth, const Played& read) const {
    const NoteValue wanted = truth.event->value, got = read.event->value;
    const int steps = std::abs(truth.note->pitch.degree - read.note->pitch.degree);
    if (steps > 0) return steps == 1 ? Cause("spotting", "staff position") : Cause("reading", "clef, octave or order");
    if (truth.note->pitch != read.note->pitch) return {"reading", "accidental or key"};
    if (truth.event->is_grace() != read.event->is_grace()) return {"reading", "grace note"};
    if (wanted.length() != truth.event->length) return {"truth", "length unlike its value"};
    const Sighting* sighting = sighting_of(*read.note);
    const auto seen = [&](Head head) {
      return sighting ? sighting->symbol.best(head, head == Head::tuplet ? count_of(kTuplets) : kPlainValueCount) : 0;
    };
    const bool overruled =
        NoteValue{seen(Head::value) - 1, seen(Head::dots), kTuplets[seen(Head::tuplet)]}.length() == wanted.length();
    return {overruled ? "decoding" : "reading", wanted.halvings != got.halvings ? "head, flag or beam"
                                                : wanted.dots != got.dots       ? "dot"
                                                                                : "tuplet"};
  }

 private:
  const Sighting* sighting_of(const Note& note) const {
    const auto found = std::ranges::find_if(sightings_, [&](const Sighting& s) {
      return s.region.page == note.region.page && std::abs(s.region.left - note.region.left) < 1 &&
             std::abs(s.region.top - note.region.top) < 1;
    });
    return found == sightings_.end() ? nullptr : &*found;
  }

  std::span<const Sighting> sightings_;
  std::vector<bool> used_;
};

// Between two notes that were read, or beside one where they are on different lines.
Region gap_at(const std::vector<Played>& read, int index) {
  if (read.empty()) return {};
  const Region before = read[std::max(0, index - 1)].note->region,
               after = read[std::min(index, count_of(read) - 1)].note->region;
  return after.left > before.left - (before.right - before.left) ? united(before, after) : before;
}

}  // namespace

std::vector<Fault> find_faults(const Score& truth, const Score& read, const Score& written,
                               std::span<const Sighting> sightings) {
  const Detective detective(read, sightings);
  std::vector<Fault> faults;
  for (int staff = 0; staff < std::max(truth.staff_count(), read.staff_count()); ++staff) {
    const std::vector<Played> wanted = notes_of(truth, staff), got = notes_of(read, staff);
    const std::vector<Edit> edits = edits_between(wanted, got);
    for (const Edit& edit : edits) {
      const auto run = std::ranges::count_if(edits, [&](const Edit& e) {
        return e.missing == edit.missing && e.extra == edit.extra &&
               std::abs(e.truth - edit.truth) + std::abs(e.read - edit.read) < 2 * kPassage;
      });
      const auto is_beside = [&](const Score& other, const Played& note) {
        return std::ranges::any_of(std::array{staff - 1, staff + 1}, [&](int near) {
          return std::ranges::any_of(notes_of(other, near), [&](const Played& p) {
            return p.bar == note.bar && p.event->onset == note.event->onset && p == note;
          });
        });
      };
      const bool crossed =
          (!edit.extra && is_beside(read, wanted[edit.truth])) || (!edit.missing && is_beside(truth, got[edit.read]));
      const auto [stage, symbol] = truth.staff_count() != read.staff_count() ? Cause("layout", "number of staves")
                                   : crossed                                 ? Cause("decoding", "staff of a voice")
                                   : (edit.missing || edit.extra) && run >= kPassage ? Cause("layout", "passage")
                                   : edit.missing ? detective.missing(gap_at(got, edit.read))
                                   : edit.extra   ? detective.extra(got[edit.read])
                                                  : detective.wrong(wanted[edit.truth], got[edit.read]);
      const int bar = wanted.empty() ? 0 : wanted[std::min(edit.truth, count_of(wanted) - 1)].bar;
      faults.push_back(
          {stage, symbol, edit.missing ? gap_at(got, edit.read) : got[edit.read].note->region, bar, staff});
    }
    for (int more = count_of(edits_between(wanted, notes_of(written, staff))) - count_of(edits); more > 0; --more)
      faults.push_back({"writing", "note", {}, 0, staff});
  }
  return faults;
}

}  // namespace primavista
