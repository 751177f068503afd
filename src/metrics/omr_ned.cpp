#include "metrics/omr_ned.h"

#include "metrics/distance.h"

namespace primavista {
namespace {

using enum SymbolKind;

// Each function below tells what its symbols or edits cost by calling charge(kind, count).

struct Sum {
  int* total;
  void operator()(SymbolKind, int cost) const { *total += cost; }
};

SymbolKind kind_of(const PrintedNote& item) { return item.look.degree == PrintedNote::kRest ? rest : note; }

SymbolKind kind_of(const Sign& sign) {
  constexpr std::array kKinds = {clef,  key,   meter,        barline, barline, ending, slur,  dynamic, dynamic, dynamic,
                                 words, words, chord_symbol, words,   other,   other,  other, other,   other};
  static_assert(kKinds.size() == static_cast<std::size_t>(Sign::Type::pedal) + 1);
  return kKinds[static_cast<std::size_t>(sign.type)];
}

void count(const PrintedNote& item, const auto& charge) {
  const PrintedNote::Look& look = item.look;
  charge(kind_of(item), 2);
  charge(accidental, look.accidental != Accidental::none);
  charge(tie, look.tied);
  charge(dot, look.dots);
  charge(beam, count_of(look.beams));
  charge(tuplet, look.tuplet_role ? 2 : 0);
  charge(mark, count_of(look.articulations) + count_of(look.ornaments));
  charge(grace, (look.grace != Grace::none) + (look.grace == Grace::slashed));
}

void count(const Sign& sign, const auto& charge) {
  charge(kind_of(sign), !sign.symbol.empty() + count_of(sign.text) + count_of(sign.entries) + (sign.length != -1));
}

void count(const Lyric& sung, const auto& charge) { charge(lyric, count_of(sung.text) + 2); }
void count(const StaffGroup& group, const auto& charge) { charge(staff_group, count_of(group.name) + 4); }

void count(const PrintedBar& bar, const auto& charge) {
  for (const PrintedNote& item : bar.notes) count(item, charge);
  for (const Sign& sign : bar.signs) count(sign, charge);
  for (const Lyric& sung : bar.lyrics) count(sung, charge);
}

int list_distance(const std::string& a, const std::string& b) {
  if (a == b || a.empty() || b.empty()) return a == b ? 0 : count_of(a) + count_of(b);
  return levenshtein(std::vector<int>(a.begin(), a.end()), std::vector<int>(b.begin(), b.end()));
}

void edit(const PrintedNote& from, const PrintedNote& to, const auto& charge) {
  const PrintedNote::Look &a = from.look, &b = to.look;
  if (a.accidental != b.accidental)
    charge(accidental, (a.accidental != Accidental::none) + (b.accidental != Accidental::none));
  charge(tie, a.tied != b.tied);
  charge(kind_of(to), a.head != b.head ? 2 : 0);
  charge(dot, std::abs(a.dots - b.dots));
  charge(beam, list_distance(a.beams, b.beams));
  charge(tuplet,
         (a.tuplet_role != b.tuplet_role) + (a.tuplet_label != b.tuplet_label || !a.tuplet_role != !b.tuplet_role));
  charge(mark, list_distance(a.articulations, b.articulations) + list_distance(a.ornaments, b.ornaments));
  charge(grace, a.grace != b.grace ? 3 : 0);
}

void edit(const Sign& a, const Sign& b, const auto& charge) {
  int cost = text_distance(a.text, b.text) + (a.symbol != b.symbol ? 2 : 0) + (a.length != b.length);
  for (const auto& entry : a.entries) cost += std::ranges::count(b.entries, entry) == 0;
  for (const auto& entry : b.entries) cost += std::ranges::count(a.entries, entry) == 0;
  charge(kind_of(a), cost);
}

void edit(const Lyric& a, const Lyric& b, const auto& charge) {
  charge(lyric, text_distance(a.text, b.text) + (a.onset != b.onset) + (a.verse != b.verse ? 2 : 0));
}

void edit(const StaffGroup& a, const StaffGroup& b, const auto& charge) {
  charge(staff_group, text_distance(a.name, b.name) + (a.last != b.last));
}

// 0 if one cannot stand for the other, 1 if it can, and 2 if it is to be preferred.
int fit(const PrintedNote& a, const PrintedNote& b) {
  if (a.look.degree != b.look.degree || a.onset != b.onset) return 0;
  if ((a.look.grace == Grace::none) != (b.look.grace == Grace::none)) return 0;
  return 1 + (a.halvings == b.halvings && a.look.dots == b.look.dots);
}

int fit(const Sign& a, const Sign& b) {
  using Type = Sign::Type;
  if (a.type != b.type || a.onset != b.onset) return 0;
  const bool by_content = a.type <= Type::meter || a.type == Type::words || a.type == Type::ending;
  return 1 + (by_content ? a == b : a.length == b.length);
}

int fit(const StaffGroup& a, const StaffGroup& b) { return a.first != b.first ? 0 : 1 + (a.last == b.last); }

// Each predicted item in turn takes the true one that fits it best.
template <class Item>
void match_greedily(const std::vector<Item>& predicted, const std::vector<Item>& truth, const auto& charge) {
  std::vector<char> taken(truth.size());
  std::size_t first_free = 0;
  for (const Item& item : predicted) {
    while (first_free < truth.size() && taken[first_free]) ++first_free;
    std::size_t chosen = 0;
    int best = 0;
    for (std::size_t i = first_free; i < truth.size() && best < 2; ++i) {
      if (const int quality = taken[i] ? 0 : fit(item, truth[i]); quality > best) best = quality, chosen = i;
    }
    if (best == 0) {
      count(item, charge);
      continue;
    }
    taken[chosen] = true;
    edit(item, truth[chosen], charge);
  }
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (!taken[i]) count(truth[i], charge);
  }
}

void edit(const PrintedBar& a, const PrintedBar& b, const auto& charge);

template <class Item>
void match_in_order(std::span<const Item> predicted, std::span<const Item> truth, const auto& charge) {
  if (predicted.empty() && truth.empty()) return;
  const auto take = [&](Step step, const auto& payer) {
    if (step.a >= 0 && step.b >= 0) return edit(predicted[step.a], truth[step.b], payer);
    count(step.a >= 0 ? predicted[step.a] : truth[step.b], payer);
  };
  const auto cost = [&](Step step) {
    int total = 0;
    take(step, Sum{&total});
    return total;
  };
  for (const Step step : align(count_of(predicted), count_of(truth), cost)) take(step, charge);
}

void edit(const PrintedBar& a, const PrintedBar& b, const auto& charge) {
  match_greedily(a.notes, b.notes, charge);
  match_greedily(a.signs, b.signs, charge);
  match_in_order<Lyric>(a.lyrics, b.lyrics, charge);
}

// Bars that look the same are paired first, whatever the onsets of their notes; the rest are aligned between them.
void match_bars(std::span<const PrintedBar> predicted, std::span<const PrintedBar> truth, const auto& charge) {
  Numbering<std::tuple<std::vector<PrintedNote::Look>, std::vector<Sign>, std::vector<Lyric>>> number;
  const auto numbers_of = [&](std::span<const PrintedBar> bars) {
    std::vector<int> numbers;
    for (const PrintedBar& bar : bars) {
      std::vector<PrintedNote::Look> looks(bar.notes.size());
      std::ranges::transform(bar.notes, looks.begin(), &PrintedNote::look);
      numbers.push_back(number({std::move(looks), bar.signs, bar.lyrics}));
    }
    return numbers;
  };
  std::vector<Step> same = common_items(numbers_of(predicted), numbers_of(truth));
  same.push_back({count_of(predicted), count_of(truth)});
  Step from{0, 0};
  for (const Step to : same) {
    match_in_order(predicted.subspan(from.a, to.a - from.a), truth.subspan(from.b, to.b - from.b), charge);
    from = {to.a + 1, to.b + 1};
  }
}

}  // namespace

CountsByKind omr_ned(const Notation& truth, const Notation& prediction) {
  CountsByKind counts;
  const auto add_size = [&](SymbolKind kind, int size) { counts[static_cast<std::size_t>(kind)].size += size; };
  const auto add_edits = [&](SymbolKind kind, int edits) { counts[static_cast<std::size_t>(kind)].edits += edits; };
  for (const Notation* side : {&truth, &prediction}) {
    for (const StaffGroup& group : side->groups) count(group, add_size);
    for (const std::vector<PrintedBar>& bars : side->staves) {
      for (const PrintedBar& bar : bars) count(bar, add_size);
    }
  }
  for (std::size_t staff = 0; staff < std::max(truth.staves.size(), prediction.staves.size()); ++staff) {
    const auto bars_of = [&](const Notation& side) {
      return staff < side.staves.size() ? std::span(side.staves[staff]) : std::span<const PrintedBar>();
    };
    match_bars(bars_of(prediction), bars_of(truth), add_edits);
  }
  match_greedily(prediction.groups, truth.groups, add_edits);
  return counts;
}

}  // namespace primavista
