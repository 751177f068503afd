#include "reader/bars.h"

#include <map>
#include <utility>

#include "reader/clusters.h"

namespace primavista {
namespace {

// A note or rest that is this likely is offered to the rhythm search, which may still drop it.
constexpr float kLeastChance = 0.15F;
constexpr float kNarrowestBar = 12;  // In cells.

float x_of(const Symbol* symbol) { return symbol->spot.x; }

struct FoundBarline {
  float x = 0;
  BarlineSign sign = BarlineSign::single;
};

// A barline is where the staves, on the whole, agree that there is one.
std::vector<FoundBarline> find_barlines(const Reading& reading) {
  constexpr float kReach = 3.5F;
  std::vector<const Symbol*> symbols;
  for (const Symbol& symbol : reading.symbols) {
    if (symbol.spot.family == Family::barline) symbols.push_back(&symbol);
  }
  std::ranges::stable_sort(symbols, {}, x_of);
  std::vector<FoundBarline> barlines;
  for (auto first = symbols.begin(), end = first; first != symbols.end(); first = end) {
    end = std::next(first);
    while (end != symbols.end() && x_of(*end) - x_of(end[-1]) <= kReach) ++end;
    std::vector<float> votes(reading.staff_count());
    std::array<float, 7> costs = {};
    float weight = 0, moment = 0;
    for (const Symbol* symbol : std::span(first, end)) {
      const float real = symbol->probability(Head::real);
      votes[symbol->spot.staff] = std::max(votes[symbol->spot.staff], real);
      for (std::size_t sign = 0; sign < costs.size(); ++sign) costs[sign] += real * symbol->cost(Head::barline, sign);
      weight += real;
      moment += real * symbol->spot.x;
    }
    const float needed = votes.size() == 1 ? 0.5F : votes.size() == 2 ? 0.52F : 0.4F;
    if (std::accumulate(votes.begin(), votes.end(), 0.F) < needed * static_cast<float>(votes.size())) continue;
    barlines.push_back({moment / weight, static_cast<BarlineSign>(std::ranges::min_element(costs) - costs.begin())});
  }
  return barlines;
}

bool in_one_part(const Reading& reading, int a, int b) {
  return a == b || (std::abs(a - b) == 1 && reading.is_keyboard(std::min(a, b)));
}

// A stem or a beam that spans a keyboard's two staves belongs, whole, to one of them.
void settle_staves(const Reading& reading, std::vector<Chord>& chords) {
  const auto beamed = [&](int a, int b) {
    const Chord &first = chords[a], &second = chords[b];
    if (std::abs(first.x - second.x) > 20 || first.is_rest() || second.is_rest() ||
        !in_one_part(reading, first.staff, second.staff))
      return 0.F;
    return link_between(reading, Link::beam, first, second);
  };
  for (const std::vector<int>& group : cluster(count_of(chords), beamed)) {
    std::map<int, float> costs;
    for (const int index : group) {
      for (const Symbol* symbol : chords[index].symbols) costs[symbol->spot.staff] = 0;
    }
    if (costs.size() != 2) continue;
    for (auto& [home, cost] : costs) {
      for (const int index : group) {
        for (const Symbol* symbol : chords[index].symbols)
          cost += symbol->cost(Head::staff_shift, symbol->spot.staff - home + 1);
      }
    }
    for (const int index : group)
      chords[index].staff = std::ranges::min_element(costs, {}, [](auto entry) { return entry.second; })->first;
  }
}

std::vector<Chord> find_chords(const Reading& reading, const std::vector<const Symbol*>& symbols) {
  const auto same_stem = [&](int a, int b) {
    const Spot &first = symbols[a]->spot, &second = symbols[b]->spot;
    if (!in_one_part(reading, first.staff, second.staff) || !is_note(first.family) || !is_note(second.family))
      return kUnlinked;
    return reading.link(Link::chord, *symbols[a], *symbols[b]) -
           (first.family == second.family && first.staff == second.staff ? 0.F : 1.F);
  };
  std::vector<Chord> chords;
  for (const std::vector<int>& group : cluster(count_of(symbols), same_stem)) {
    Chord chord;
    for (const int index : group) chord.symbols.push_back(symbols[index]);
    std::ranges::stable_sort(chord.symbols, {}, [](const Symbol* symbol) { return symbol->cost(Head::real, 1); });
    chord.symbols.erase(
        std::find_if(chord.symbols.begin() + 1, chord.symbols.end(), [](auto s) { return s->best(Head::real) == 0; }),
        chord.symbols.end());
    chord.staff = chord.symbols[0]->spot.staff;
    for (const Symbol* symbol : chord.symbols) chord.x += symbol->spot.x / static_cast<float>(chord.symbols.size());
    chords.push_back(std::move(chord));
  }
  std::ranges::stable_sort(chords, {}, &Chord::x);
  settle_staves(reading, chords);
  return chords;
}

void close_with(SpottedBar& bar, BarlineSign sign) {
  if (sign == BarlineSign::repeat_end || sign == BarlineSign::repeat_both) bar.repeat_end = true;
  if (sign != BarlineSign::single && sign <= BarlineSign::dashed) bar.barline = static_cast<Barline>(sign);
}

void add_system(const Reading& reading, SpottedBar& open, std::vector<SpottedBar>& bars) {
  std::vector<const Symbol*> symbols;
  for (const Symbol& symbol : reading.symbols) {
    const Family family = symbol.spot.family;
    if (family == Family::barline || family == Family::accidental) continue;
    if (symbol.probability(Head::real) > (is_timed(family) ? kLeastChance : 0.5F)) symbols.push_back(&symbol);
  }
  std::ranges::stable_sort(symbols, {}, x_of);
  std::vector<FoundBarline> barlines = find_barlines(reading);
  barlines.push_back({1e9F, BarlineSign::single});

  open.starts_system = true;
  open.carried = count_of(open.signs);
  auto next = symbols.begin();
  float start = 0;
  for (const FoundBarline& barline : barlines) {
    std::vector<const Symbol*> timed;
    for (; next != symbols.end() && x_of(*next) < barline.x; ++next)
      (is_timed((*next)->spot.family) ? timed : open.signs).push_back(*next);
    // A narrow stretch without a note or rest holds signatures, which belong to the next bar. A wide one is a bar
    // that could not be read.
    if (count_of(open.signs) > open.carried) start = std::max(start, x_of(open.signs.back()));
    const bool unread = &barline != &barlines.back() && start > 0 && barline.x - start > kNarrowestBar;
    start = barline.x;
    if (unread || std::ranges::any_of(timed, [](const Symbol* symbol) { return symbol->best(Head::real) == 1; })) {
      open.reading = &reading;
      open.left = open.starts_system ? 0 : bars.back().right;
      open.right = barline.x;
      open.chords = find_chords(reading, timed);
      // A key or a meter never follows a note of its bar.
      const auto misplaced = [&](const Symbol* sign) {
        return (sign->spot.family == Family::key || sign->spot.family == Family::meter) &&
               std::ranges::any_of(timed, [&](const Symbol* s) {
                 return s->spot.staff == sign->spot.staff && x_of(s) < x_of(sign) && s->probability(Head::real) > 0.9F;
               });
      };
      // After the last note, and before a repeat sign, it is the next bar's.
      std::vector<const Symbol*> next_signs;
      std::copy_if(
          open.signs.begin() + open.carried, open.signs.end(), std::back_inserter(next_signs), [&](const Symbol* sign) {
            return barline.sign >= BarlineSign::repeat_start && misplaced(sign) && x_of(sign) > x_of(timed.back());
          });
      open.signs.erase(std::remove_if(open.signs.begin() + open.carried, open.signs.end(), misplaced),
                       open.signs.end());
      if (&barline == &barlines.back()) open.barline = Barline::none;
      bars.push_back(std::exchange(open, {}));
      open.signs = std::move(next_signs);
    }
    if (!bars.empty() && !open.starts_system) close_with(bars.back(), barline.sign);
    open.repeat_start =
        open.repeat_start || barline.sign == BarlineSign::repeat_start || barline.sign == BarlineSign::repeat_both;
  }
}

}  // namespace

float Chord::cost(Head head, int choice) const {
  float total = 0;
  for (const Symbol* symbol : symbols) total += symbol->cost(head, choice);
  return total / static_cast<float>(symbols.size());
}

int Chord::best(Head head, int limit) const {
  int best = 0;
  for (int choice = 1; choice < std::min(limit, kClassCounts[static_cast<std::size_t>(head)]); ++choice) {
    if (cost(head, choice) < cost(head, best)) best = choice;
  }
  return best;
}

bool Chord::is_grace() const {
  const auto chance = [&](NoteSize size) { return std::exp(-cost(Head::size, static_cast<int>(size))); };
  return !is_rest() && chance(NoteSize::slashed_grace) + chance(NoteSize::plain_grace) >
                           chance(NoteSize::full) + chance(NoteSize::cue);
}

float link_between(const Reading& reading, Link link, const Chord& a, const Chord& b) {
  float total = 0;
  for (const Symbol* first : a.symbols) {
    for (const Symbol* second : b.symbols) total += reading.link(link, *first, *second);
  }
  return total / static_cast<float>(a.symbols.size() * b.symbols.size());
}

std::vector<SpottedBar> find_bars(const std::vector<Reading>& systems) {
  std::vector<SpottedBar> bars;
  SpottedBar open;
  for (const Reading& reading : systems) add_system(reading, open, bars);
  return bars;
}

}  // namespace primavista
