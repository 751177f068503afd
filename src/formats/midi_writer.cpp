#include <bit>
#include <map>
#include <span>
#include <utility>

#include "formats/midi.h"
#include "formats/text.h"
#include "score/repeats.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Ticks = std::int64_t;

constexpr Ticks kTicksToAQuarter = 480, kGraceTicks = 60;
constexpr int kDrumChannel = 9, kUsualVelocity = 80;

Ticks ticks_of(Fraction time) { return std::llround(time.value() * 4 * kTicksToAQuarter); }

std::string bytes_of(std::initializer_list<int> values) { return {values.begin(), values.end()}; }

std::string big_endian(std::uint64_t value, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

std::string variable_length(std::uint64_t value) {
  if (value >= 1 << 28) throw Error("A silence is too long for MIDI.");
  std::string bytes(1, static_cast<char>(value & 0x7F));
  while ((value >>= 7) > 0) bytes.insert(bytes.begin(), static_cast<char>(value | 0x80));
  return bytes;
}

enum class Meta : std::uint8_t { name = 3, lyric = 5, end = 0x2F, tempo = 0x51, meter = 0x58, key = 0x59 };

class Track {
 public:
  // Messages of one time go in the order in which they are added, but the ends of notes go first.
  void add(Ticks time, std::string message) { messages_.emplace_back(time, std::move(message)); }
  void add(Ticks time, Meta type, const std::string& data) {
    add(time, bytes_of({0xFF, static_cast<int>(type)}) + variable_length(data.size()) + data);
  }

  std::string chunk(Ticks end) {
    std::ranges::stable_sort(messages_, {},
                             [](const auto& m) { return std::pair(m.first, (m.second[0] & 0xF0) != 0x80); });
    add(std::max(end, messages_.empty() ? 0 : messages_.back().first), Meta::end, "");
    std::string data;
    Ticks now = 0;
    for (const auto& [time, message] : messages_) data += variable_length(time - std::exchange(now, time)) + message;
    return "MTrk" + big_endian(data.size(), 4) + data;
  }

 private:
  std::vector<std::pair<Ticks, std::string>> messages_;
};

struct Played {
  Passage passage;
  Ticks start = 0;
};

Track conductor_track(const Score& score, const std::vector<Played>& order) {
  struct InForce {
    Meter meter;
    Tempo tempo;
    int key = 0;
  };
  std::vector<InForce> by_bar;
  for (const Bar& bar : score.bars) {
    const InForce before = by_bar.empty() ? InForce() : by_bar.back();
    by_bar.push_back({bar.meter.value_or(before.meter), bar.tempo.value_or(before.tempo),
                      bar.staves.back().key.value_or(before.key)});
  }
  Track track;
  if (!score.title.empty()) track.add(0, Meta::name, plain_text(score.title));
  std::map<Meta, std::string> latest;
  for (const auto& [passage, start] : order) {
    const auto set = [&, time = start](Meta type, const std::string& data) {
      if (std::exchange(latest[type], data) != data) track.add(time, type, data);
    };
    const auto& [meter, tempo, key] = by_bar[passage.bar];
    // A pickup gets a meter of its own, so that a sequencer's barlines are the score's.
    const Fraction length = score.bars[passage.bar].length;
    const auto unit = static_cast<unsigned>(std::max<std::int64_t>(meter.unit, length.denominator()));
    if (const Fraction beats = length * unit; std::has_single_bit(unit) && unit <= 128 && beats > 0 && beats < 128) {
      set(Meta::meter, bytes_of({static_cast<int>(beats.numerator()), std::countr_zero(unit), 24, 8}));
    }
    set(Meta::key, bytes_of({key, 0}));
    set(Meta::tempo,
        big_endian(std::clamp<Ticks>(std::llround(15e6 / (tempo.per_minute * tempo.beat.value())), 1, 0xFFFFFF), 3));
  }
  return track;
}

class PartPlayer {
 public:
  PartPlayer(const Part& part, int channel) : transposition_(part.transposition), channel_(channel) {
    if (!part.name.empty()) track_.add(0, Meta::name, plain_text(part.name));
    track_.add(0, bytes_of({0xC0 | channel, std::max(0, part.program - 1)}));
  }

  void play(std::span<const StaffBar> staves, const Played& played) {
    for (const StaffBar& staff : staves) {
      for (const Direction& direction : staff.directions) follow(direction, played.start + ticks_of(direction.onset));
      for (const Voice& voice : staff.voices) play(voice, played);
    }
  }

  // A key that is struck while it is down is let go first.
  Track finish() {
    for (auto& [key, notes] : notes_) {
      std::ranges::stable_sort(notes, {}, &Sound::start);
      join_ties(notes);
      for (std::size_t i = 0; i < notes.size(); ++i) {
        Sound& note = notes[i];
        if (i + 1 < notes.size() && notes[i + 1].start < note.end) {
          notes[i + 1].end = std::max(notes[i + 1].end, std::exchange(note.end, notes[i + 1].start));
        }
        if (note.end <= note.start) continue;
        const int velocity = std::prev(velocities_.upper_bound(note.start))->second + (note.accented ? 15 : 0);
        track_.add(note.start, bytes_of({0x90 | channel_, key, std::min(velocity, 127)}));
        track_.add(note.end, bytes_of({0x80 | channel_, key, 0}));
      }
    }
    return std::move(track_);
  }

 private:
  struct Sound {
    Ticks start = 0, end = 0;
    bool tied = false, accented = false;
  };

  // The note that a tie leads to may lie across a repeat, where nothing marks it.
  static void join_ties(std::vector<Sound>& notes) {
    std::vector<Sound> whole;
    std::map<Ticks, std::size_t> waiting;  // By their ends.
    for (const Sound& note : notes) {
      const auto held = waiting.lower_bound(note.start - 1);
      const bool joins = held != waiting.end() && held->first <= note.start + 1;
      const std::size_t index = joins ? waiting.extract(held).mapped() : whole.size();
      if (!joins) whole.push_back(note);
      whole[index].end = note.end;
      if (note.tied) waiting[note.end] = index;
    }
    notes = std::move(whole);
  }

  void follow(const Direction& direction, Ticks time) {
    static const std::map<std::string, int> kVelocities = {
        {"pppp", 16},           {"ppp", 24}, {"pp", 36},  {"p", 50},    {"mp", 64},
        {"mf", kUsualVelocity}, {"f", 96},   {"ff", 112}, {"fff", 120}, {"ffff", 127}};
    using enum Direction::Kind;
    if (direction.kind == dynamic && kVelocities.contains(direction.text))
      velocities_[time] = kVelocities.at(direction.text);
    if (direction.kind == pedal_down || direction.kind == pedal_up)
      track_.add(time, bytes_of({0xB0 | channel_, 64, direction.kind == pedal_down ? 127 : 0}));
  }

  // Grace notes come before the beat, except at the very start.
  void play(const Voice& voice, const Played& played) {
    for (std::size_t i = 0, main = 0; i < voice.size(); ++i) {
      const Event& event = voice[i];
      for (main = std::max(main, i); main < voice.size() && voice[main].is_grace();) ++main;
      const Ticks beat = played.start + ticks_of(event.onset);
      const Ticks start = std::max<Ticks>(0, beat - kGraceTicks * static_cast<Ticks>(main - i));
      const Ticks end = event.is_grace() ? start + kGraceTicks : played.start + ticks_of(event.end());
      for (const Note& note : event.notes) {
        notes_[std::clamp(note.pitch.midi() + transposition_, 0, 127)].push_back(
            {start, std::max(end, start + 1), note.tie_start, event.has(Mark::accent) || event.has(Mark::marcato)});
      }
      if (event.lyrics.empty()) continue;
      const auto verse = std::ranges::find(event.lyrics, played.passage.pass, &Syllable::verse);
      const Syllable& syllable = verse == event.lyrics.end() ? event.lyrics[0] : *verse;
      track_.add(start, Meta::lyric, plain_text(syllable.text) + (syllable.hyphen_after ? "" : " "));
    }
  }

  int transposition_;
  int channel_;
  Track track_;
  std::map<int, std::vector<Sound>> notes_;  // By key.
  std::map<Ticks, int> velocities_ = {{0, kUsualVelocity}};
};

}  // namespace

std::string write_midi(const Score& score) {
  std::vector<Played> order;
  Ticks end = 0;
  for (const Passage passage : order_of_playing(score)) {
    order.push_back({passage, end});
    end += ticks_of(score.bars[passage.bar].length);
  }
  std::string file = "MThd" + big_endian(6, 4) + big_endian(1, 2) + big_endian(score.parts.size() + 1, 2) +
                     big_endian(kTicksToAQuarter, 2);
  file += conductor_track(score, order).chunk(end);
  int first_staff = 0, pitched = 0;
  for (const Part& part : score.parts) {
    const bool drums = !score.bars.empty() &&
                       in_force(Clef(), score.bars[0].staves[first_staff].clefs, 0).sign == 'X' &&
                       score.parts.size() > 1;
    const int channel = drums ? kDrumChannel : pitched % 15 + (pitched % 15 >= kDrumChannel);
    pitched += !drums;
    PartPlayer player(part, channel);
    for (const Played& played : order)
      player.play(std::span(score.bars[played.passage.bar].staves).subspan(first_staff, part.staves), played);
    file += player.finish().chunk(end);
    first_staff += part.staves;
  }
  return file;
}

std::set<std::string> midi_losses(const Score& score) {
  std::set<std::string> losses;
  for_each_event(score, [&](const Event& event, Place) {
    using enum Mark;
    if (event.tremolo_strokes > 0) losses.insert("tremolos");
    for (const Mark mark : {trill, mordent, inverted_mordent, turn, inverted_turn, roll}) {
      if (event.has(mark)) losses.insert("ornaments");
    }
  });
  for (const Bar& bar : score.bars) {
    for (const StaffBar& staff : bar.staves) {
      for (const Direction& direction : staff.directions) {
        using enum Direction::Kind;
        const std::string text = lower_case(direction.text);
        const bool jumps = contains(text, "d.c.") || contains(text, "d.s.") || contains(text, "da capo");
        if (direction.kind == chord_symbol) losses.insert("chord symbols");
        if (direction.kind == segno || direction.kind == coda || jumps) losses.insert("da capo and dal segno jumps");
      }
    }
  }
  return losses;
}

}  // namespace primavista
