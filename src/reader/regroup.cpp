#include "reader/regroup.h"

#include "layout/braces.h"

namespace primavista {
namespace {

struct Staff {
  StaffCurve curve;
  bool tied = false;  // To the next.
  bool joined = false;
  std::vector<float> barlines = {};  // Its inner ones, in pixels of the ink.
  float clef = 0;                    // The chance that it opens with a clef of pitch.
  float drum_clef = 0;
  int sign = 0;  // In kClefs.
  int notes = 0;
  int crosses = 0;
  int rests = 0;
};

std::vector<Staff> staves_of(const System& system, const Reading& reading) {
  constexpr int kDrumClef = count_of(kClefs) - 1;
  static_assert(kClefs[kDrumClef].sign == 'X');
  std::vector<Staff> staves;
  staves.reserve(system.staves.size());
  for (int s = 0; s < count_of(system.staves); ++s) staves.push_back({system.staves[s], true, system.joined[s]});
  for (const Symbol& symbol : reading.symbols) {
    if (symbol.best(Head::real) == 0) continue;
    Staff& staff = staves[symbol.spot.staff];
    const Family family = symbol.spot.family;
    staff.notes += is_note(family);
    staff.crosses += is_note(family) && symbol.best(Head::head_shape) == static_cast<int>(HeadShape::cross);
    staff.rests += family == Family::rest;
    if (family == Family::clef && symbol.spot.x < kOpeningCells) {
      const float real = symbol.probability(Head::real), drum = symbol.probability(Head::clef, kDrumClef);
      if (real * (1 - drum) > staff.clef) staff.sign = symbol.best(Head::clef);
      staff.clef = std::max(staff.clef, real * (1 - drum));
      staff.drum_clef = std::max(staff.drum_clef, real * drum);
    }
    if (family != Family::barline) continue;
    const Region box = reading.box_of(symbol.spot.staff, symbol.spot.x, symbol.spot.x);
    const float x = (box.left + box.right) / 2, space = staff.curve.centre().space;
    const bool again =
        std::ranges::any_of(staff.barlines, [&](float other) { return std::abs(other - x) < 2 * space; });
    if (!again && x > staff.curve.left + 4 * space && x < staff.curve.right - 3 * space) staff.barlines.push_back(x);
  }
  return staves;
}

// A blot or a hasty clef can look like a drum's, and a drum's may be missed. So the staves in the same place of other
// systems have a say, unless they have no clef.
void pool_drum_clefs(std::vector<std::vector<Staff>>& systems) {
  const std::vector<std::vector<Staff>> seen = systems;
  for (std::vector<Staff>& system : systems) {
    for (std::size_t s = 0; s < system.size(); ++s) {
      float drum = 0, any = 0.2F;
      for (const std::vector<Staff>& other : seen) {
        if (other.size() != system.size()) continue;
        drum += other[s].drum_clef;
        any += other[s].drum_clef + other[s].clef;
      }
      if (std::max(system[s].clef, system[s].drum_clef) < 0.98F) system[s].drum_clef = drum / any;
    }
  }
}

std::optional<Omission::Kind> reason_to_omit(const Staff& staff, const std::vector<Staff>& system) {
  const auto is_blank = [](const Staff& each) { return each.notes + each.rests == 0; };
  if (std::ranges::all_of(system, is_blank)) return Omission::Kind::empty;
  if (staff.drum_clef > 0.7F || (staff.clef < 0.5F && staff.crosses >= 4 && 3 * staff.crosses > staff.notes))
    return Omission::Kind::percussion;
  // The letters TAB pass for a C clef.
  const auto is_notation = [&](const Staff& other) {
    return other.clef > 0.9F && staff.curve.centre().space > 1.42F * other.curve.centre().space;
  };
  const bool usual_clef = staff.clef > 0.5F && kClefs[staff.sign].sign != 'C';
  if (!usual_clef && std::ranges::any_of(system, is_notation)) return Omission::Kind::tablature;
  return std::nullopt;
}

struct Agreement {
  int matches = 0;
  int exact = 0;  // As in print.
  int fewer = 0;  // The number of barlines on the staff that has fewer.
  int more = 0;

  float share() const { return fewer == 0 ? 0 : 2 * static_cast<float>(matches) / static_cast<float>(fewer + more); }
};

Agreement agreement_of(const Staff& upper, const Staff& lower) {
  const auto [fewer, more] = std::minmax({count_of(upper.barlines), count_of(lower.barlines)});
  Agreement agreement = {0, 0, fewer, more};
  for (const float x : upper.barlines) {
    const StaffCurve::Knot knot = upper.curve.at(x);
    const float below = x - upper.curve.slope() * (lower.curve.at(x).y - knot.y);
    float apart = 1e9F;
    for (const float other : lower.barlines) apart = std::min(apart, std::abs(other - below) / knot.space);
    agreement.matches += apart < 1.8F;
    agreement.exact += apart < 0.4F;
  }
  return agreement;
}

// The size of each staff's system.
std::vector<int> sizes_of(const std::vector<Staff>& staves) {
  std::vector<int> sizes;
  for (int i = 0; i < count_of(staves); ++i) {
    if (!staves[i].tied) sizes.resize(i + 1, i + 1 - count_of(sizes));
  }
  return sizes;
}

// Stray ink, on a page whose other staves stand alone.
void part_strangers(std::vector<Staff>& staves, const std::vector<Agreement>& agreements) {
  const std::vector<int> sizes = sizes_of(staves);
  if (2 * std::ranges::count(sizes, 1) < count_of(sizes)) return;
  for (int i = 0; i < count_of(agreements); ++i) {
    const Agreement& agreement = agreements[i];
    const bool agree =
        agreement.fewer < 2 || agreement.matches >= agreement.more || 2 * agreement.exact > agreement.more;
    if (!staves[i].joined && !agree) staves[i].tied = false;
  }
}

// A margin's line makes one system of a whole page, and tall clefs tie the lines of a tune.
void part_page(std::vector<Staff>& staves, const std::vector<Agreement>& agreements) {
  const auto is_apart = [&](int i) {
    return agreements[i].fewer >= 2 && 2 * agreements[i].exact <= agreements[i].fewer && agreements[i].share() < 0.6F;
  };
  int ties = 0, apart = 0;
  for (int i = 0; i < count_of(agreements); ++i) {
    ties += staves[i].tied;
    apart += staves[i].tied && is_apart(i);
  }
  const auto has_first_clef = [&](const Staff& staff) { return staff.clef < 0.5F || staff.sign == staves[0].sign; };
  const bool melody = staves[0].clef > 0.5F && std::ranges::all_of(staves, has_first_clef) && 2 * apart >= ties;
  for (int i = 0; i < count_of(agreements); ++i) {
    const bool stray = ties == count_of(agreements) && is_apart(i) && agreements[i].fewer >= 3;
    if (!staves[i].joined && (melody || stray)) staves[i].tied = false;
  }
}

// A lone staff beside a system, or the two halves of a system of the usual size.
void mend_systems(std::vector<Staff>& staves, const std::vector<Agreement>& agreements) {
  const std::vector<int> before = sizes_of(staves);
  const int fullest = std::ranges::max(before);
  if (2 * std::ranges::count(before, 1) > count_of(before)) return;
  for (int i = count_of(agreements) - 1; i >= 0; --i) {
    const std::vector<int> sizes = sizes_of(staves);
    const int size = sizes[i] + sizes[i + 1];
    const bool lone_above = sizes[i] == 1 && size == fullest + 1;
    const bool fits = size == fullest || (size < fullest && std::min(sizes[i], sizes[i + 1]) == 1);
    if (agreements[i].matches >= 2 && agreements[i].share() >= (fits ? 0.6F : 0.85F) && (fits || lone_above))
      staves[i].tied = true;
  }
}

// An old score whose staves nothing ties. The lines of a melody often agree too, but they have one clef, and
// about as many notes as each other.
void join_by_barlines(std::vector<Staff>& staves, const std::vector<Agreement>& agreements) {
  const int count = count_of(staves);
  const auto has_first_clef = [&](const Staff& staff) { return staff.clef > 0.5F && staff.sign == staves[0].sign; };
  if (std::ranges::any_of(staves, &Staff::tied) || 4 * std::ranges::count_if(staves, has_first_clef) > 3 * count)
    return;
  for (int size = 3; 2 * size <= count; ++size) {
    float within = 0, between = 0;
    for (int i = 0; i + 1 < count; ++i) ((i + 1) % size == 0 ? between : within) += agreements[i].share();
    const int systems = count / size;
    within /= static_cast<float>(count - systems);
    between /= static_cast<float>(systems - 1);
    if (count % size != 0 || count - systems < 6 || within < 0.55F || between > within / 2) continue;
    int fewest = 0, most = 0;
    for (auto first = staves.begin(); first != staves.end(); first += size) {
      fewest += std::ranges::min_element(first, first + size, {}, &Staff::notes)->notes;
      most += std::ranges::max_element(first, first + size, {}, &Staff::notes)->notes;
    }
    if (most < 2 * fewest) continue;
    for (int i = 0; i < count; ++i) staves[i].tied = (i + 1) % size != 0;
    return;
  }
}

}  // namespace

Layout regroup(const InkPage& page, const Layout& layout, const std::vector<Reading>& readings) {
  Layout result{{}, layout.asides};
  std::vector<Staff> staves;
  std::vector<std::vector<Staff>> systems;
  systems.reserve(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) systems.push_back(staves_of(layout.systems[i], readings[i]));
  pool_drum_clefs(systems);
  for (const std::vector<Staff>& system : systems) {
    for (const Staff& staff : system) {
      const std::optional<Omission::Kind> reason = reason_to_omit(staff, system);
      if (!reason) staves.push_back(staff);
      if (reason) result.asides.emplace_back(staff.curve).omitted = reason;
      if (reason && !staves.empty()) staves.back().joined = false;
    }
    if (!staves.empty()) staves.back().tied = false;
  }
  if (staves.empty()) return result;
  std::vector<Agreement> agreements;
  for (std::size_t i = 0; i + 1 < staves.size(); ++i) agreements.push_back(agreement_of(staves[i], staves[i + 1]));
  part_page(staves, agreements);
  part_strangers(staves, agreements);
  mend_systems(staves, agreements);
  join_by_barlines(staves, agreements);
  for (std::size_t i = 0; i < staves.size(); ++i) {
    System& system = i > 0 && staves[i - 1].tied ? result.systems.back() : result.systems.emplace_back();
    system.staves.push_back(staves[i].curve);
    system.joined.push_back(staves[i].joined);
  }
  if (result.systems != layout.systems) find_keyboards(page, result.systems);
  return result;
}

}  // namespace primavista
