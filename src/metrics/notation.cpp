#include "metrics/notation.h"

#include <map>

#include "base/text.h"
#include "metrics/distance.h"
#include "score/rhythm.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Type = Sign::Type;
constexpr char kStart = 'b', kContinue = 'c', kStop = 'e', kPartial = 'p';

// For each event, its role at each level of beams or flags.
std::vector<std::string> beam_roles(const Voice& voice) {
  std::vector<std::string> roles(voice.size());
  const std::vector<Beams> all = beams_over_rests(voice);
  for (int i = 0; i < count_of(voice); ++i) {
    const Beams& beams = all[i];
    for (int level = 0; level < voice[i].value.flags(); ++level) {
      const bool before = level < beams.before, after = level < beams.after;
      roles[i] += before && after ? kContinue : before ? kStop : after ? kStart : kPartial;
    }
  }
  const auto role_at = [&](int index, std::size_t level) {
    return index >= 0 && index < count_of(roles) && level < roles[index].size() ? roles[index][level] : '\0';
  };
  for (int i = count_of(voice) - 1; i >= 0; --i) {
    for (std::size_t level = 0; level < roles[i].size() && voice[i].is_rest(); ++level) {
      if (role_at(i + 1, level) == kContinue || role_at(i + 1, level) == kStop) roles[i][level] = kContinue;
    }
  }
  for (int i = 0; i < count_of(voice); ++i) {
    for (std::size_t level = 0; level < roles[i].size(); ++level) {
      const bool before = role_at(i - 1, level), after = role_at(i + 1, level);
      char& role = roles[i][level];
      if ((role == kStart && !after) || (role == kStop && !before)) role = kPartial;
      if (role == kContinue && !before) role = after ? kStart : kPartial;
    }
  }
  return roles;
}

void add_marks(const Event& event, PrintedNote::Look& look) {
  for (int index = 0; index < kMarkCount; ++index) {
    const auto mark = static_cast<Mark>(index);
    const bool ornament = (mark >= Mark::fermata && mark <= Mark::arpeggio) || mark == Mark::roll;
    if (event.has(mark)) (ornament ? look.ornaments : look.articulations) += static_cast<char>('a' + index);
  }
  if (event.tremolo_strokes > 0 && event.value.tuplet != kTremoloPair) look.ornaments += 'T';
}

class Printer {
 public:
  explicit Printer(const Score& score) : score_(score), starts_(1) {
    for (const Bar& bar : score.bars) starts_.push_back(starts_.back() + bar.length);
    result_.staves.assign(score.bars.empty() ? 0 : score.staff_count(), std::vector<PrintedBar>(score.bars.size()));
  }

  Notation print() {
    if (score_.bars.empty()) return {};
    for (int staff = 0; staff < score_.staff_count(); ++staff) {
      for (int bar = 0; bar < count_of(score_.bars); ++bar) add_signatures(staff, bar);
      add_directions(staff);
      add_notes(staff);
    }
    add_slurs();
    add_endings();
    int first = 0;
    for (const Part& part : score_.parts) {
      if (part.staves > 1) result_.groups.push_back({first, first + part.staves - 1, characters_of(part.name)});
      first += part.staves;
    }
    for (std::vector<PrintedBar>& bars : result_.staves) {
      std::erase_if(bars, [](const PrintedBar& bar) { return bar.notes.empty() && bar.signs.empty(); });
      for (PrintedBar& bar : bars) {
        std::ranges::stable_sort(bar.signs, {}, [](const Sign& sign) { return std::pair(sign.type, sign.onset); });
        std::ranges::stable_sort(bar.lyrics, {}, [](const Lyric& sung) { return std::pair(sung.onset, sung.verse); });
      }
    }
    return std::move(result_);
  }

 private:
  std::vector<Sign>& signs(int staff, int bar) { return result_.staves[staff][bar].signs; }

  void add_signatures(int staff, int index) {
    const Bar& bar = score_.bars[index];
    std::vector<Sign>& out = signs(staff, index);
    for (const auto& [onset, clef] : bar.staves[staff].clefs)
      out.push_back({Type::clef, onset, {clef.sign, static_cast<char>(clef.line), static_cast<char>(clef.octave)}});
    if (const std::optional<int> key = bar.staves[staff].key) {
      Sign& sign = out.emplace_back(Type::key);
      for (int rank = 0; rank < std::max(1, std::abs(*key)); ++rank)
        sign.entries.emplace_back((*key > 0 ? 'a' : *key < 0 ? 'A' : '0') + rank, 0);
    }
    if (bar.meter && bar.meter->sign != Meter::Sign::hidden) {
      Sign& sign = out.emplace_back(Type::meter);
      sign.entries = {{'b', bar.meter->beats}, {'u', bar.meter->unit}};
      if (bar.meter->sign != Meter::Sign::numbers) sign.entries = {{'s', static_cast<int>(bar.meter->sign)}};
    }
    if (bar.repeat_start) out.push_back({Type::repeat, 0, "start", {}, {{'d', 0}}});
    if (bar.repeat_end) out.push_back({Type::repeat, 0, "end", {}, {{'d', 1}}});
    if (!bar.repeat_end && bar.barline != Barline::single && bar.barline != Barline::none)
      out.push_back({Type::barline, 0, {static_cast<char>(bar.barline)}});
    if (staff == 0 && bar.tempo && bar.tempo->shown)
      out.push_back({Type::tempo, 0, concat(bar.tempo->beat.value(), '=', bar.tempo->per_minute)});
  }

  void add_directions(int staff) {
    using Kind = Direction::Kind;
    struct Open {
      int bar = -1;
      std::size_t index = 0;
    } hairpin, pedal, octave_line;
    for (int bar = 0; bar < count_of(score_.bars); ++bar) {
      std::vector<Sign>& out = signs(staff, bar);
      const auto close = [&](Open& open, Fraction onset) {
        if (open.bar < 0) return;
        Sign& sign = signs(staff, open.bar)[open.index];
        sign.length = starts_[bar] + onset - starts_[open.bar] - sign.onset;
        open = {};
      };
      const auto start = [&](Open& open, Sign sign) {
        close(open, sign.onset);
        open = {bar, out.size()};
        out.push_back(std::move(sign));
      };
      for (const Direction& direction : score_.bars[bar].staves[staff].directions) {
        const auto [onset, kind, text] = std::tie(direction.onset, direction.kind, direction.text);
        if (kind == Kind::dynamic) out.push_back({Type::dynamic, onset, text});
        if (kind == Kind::chord_symbol) out.push_back({Type::chord_symbol, onset, text});
        if (kind == Kind::words) out.push_back({Type::words, onset, {}, characters_of(text)});
        if (kind == Kind::rehearsal) out.push_back({Type::rehearsal, onset, "mark", characters_of(text)});
        if (kind == Kind::crescendo) start(hairpin, {Type::crescendo, onset});
        if (kind == Kind::diminuendo) start(hairpin, {Type::diminuendo, onset});
        if (kind == Kind::pedal_down) start(pedal, {Type::pedal, onset, "pedal", {}, {{'f', 0}}, 0});
        if (kind == Kind::hairpin_end) close(hairpin, onset);
        if (kind == Kind::pedal_up) close(pedal, onset);
      }
      for (const auto& [onset, octaves] : score_.bars[bar].staves[staff].octave_lines) {
        if (octaves == 0) close(octave_line, onset);
        if (octaves != 0) start(octave_line, {Type::octave_line, onset, {static_cast<char>(octaves)}, {}, {}, 0});
      }
    }
  }

  void add_notes(int staff) {
    StaffState state;
    for (int bar = 0; bar < count_of(score_.bars); ++bar) {
      const StaffBar& source = score_.bars[bar].staves[staff];
      for (const Voice& voice : source.voices) {
        const std::vector<std::string> beams = beam_roles(voice);
        for (int i = 0; i < count_of(voice); ++i) {
          const int octaves = in_force(state.octave_line, source.octave_lines, voice[i].onset);
          if (!voice[i].hidden) add_event(voice[i], beams[i], octaves, staff, bar);
        }
      }
      state.pass(source);
    }
  }

  void add_event(const Event& event, const std::string& beams, int octaves, int staff, int bar) {
    PrintedBar& out = result_.staves[staff + (event.is_rest() ? 0 : event.notes[0].staff_shift)][bar];
    const NoteValue value = event.bar_rest ? value_for(event.length) : event.value;
    PrintedNote plain{{}, event.onset, value.halvings};
    plain.look.head = std::min(value.halvings, 2);
    plain.look.dots = value.dots;
    plain.look.grace = event.grace;
    plain.look.beams = beams;
    if (event.value.tuplet == kTremoloPair && event.tremolo_strokes > 0) {
      const std::string strokes(1, static_cast<char>(event.tremolo_strokes));
      if (event.tuplet_start) out.signs.push_back({Type::tremolo, event.onset, strokes, {}, {}, event.length * 2});
    } else if (event.value.tuplet != Tuplet{}) {
      const bool alone = event.tuplet_start && event.tuplet_stop;
      plain.look.tuplet_role = alone ? kPartial : event.tuplet_start ? kStart : event.tuplet_stop ? kStop : kContinue;
      plain.look.tuplet_label = plain.look.tuplet_role == kStart ? event.value.tuplet.actual : 0;
    }
    for (int i = 0; i < std::max(1, count_of(event.notes)); ++i) {
      PrintedNote::Look& look = out.notes.emplace_back(plain).look;
      if (i == 0) add_marks(event, look);
      if (event.is_rest()) break;
      look.degree = event.notes[i].pitch.degree - 7 * octaves;
      look.accidental = event.notes[i].accidental;
      look.tied = event.notes[i].tie_start;
    }
    for (const Syllable& sung : event.lyrics) {
      const std::string text = (sung.hyphen_before ? "-" : "") + sung.text + (sung.hyphen_after ? "-" : "");
      out.lyrics.push_back({event.onset, sung.verse, characters_of(text)});
    }
  }

  void add_slurs() {
    std::map<int, Fraction> ends;
    for_each_event(score_, [&](const Event& event, Place place) {
      for (const int slur : event.slur_stops) ends[slur] = starts_[place.bar] + event.end();
    });
    for_each_event(score_, [&](const Event& event, Place place) {
      for (const int slur : event.slur_starts) {
        signs(place.staff + (event.is_rest() ? 0 : event.notes[0].staff_shift), place.bar)
            .push_back({Type::slur, event.onset, {}, {}, {}, ends[slur] - starts_[place.bar] - event.onset});
      }
    });
  }

  void add_endings() {
    for (int first = 0, end = 0; first < count_of(score_.bars); first = end) {
      const int number = score_.bars[first].ending;
      while (end < count_of(score_.bars) && score_.bars[end].ending == number) ++end;
      for (int staff = 0; staff < score_.staff_count() && number > 0; ++staff) {
        signs(staff, first)
            .push_back({Type::ending,
                        0,
                        {},
                        characters_of(std::to_string(number)),
                        {{'n', end - first}},
                        starts_[end] - starts_[first]});
      }
    }
  }

  const Score& score_;
  std::vector<Fraction> starts_;  // Of each bar, from the start of the score.
  Notation result_;
};

}  // namespace

Notation notation_of(const Score& score) { return Printer(score).print(); }

}  // namespace primavista
