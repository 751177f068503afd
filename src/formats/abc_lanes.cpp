#include "formats/abc_lanes.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/numbers.h"
#include "score/rhythm.h"

namespace primavista::abc {
namespace {

std::vector<Slot> slots_of(const Voice* voice, Fraction bar_length) {
  std::vector<Slot> slots;
  Fraction now;
  const auto fill_until = [&](Fraction time) {
    if (time <= now) return;
    if (value_for(time - now).tuplet == Tuplet{}) return void(slots.push_back({nullptr, now, time - now}));
    for (const NoteValue& rest : rests_for(time - now)) {
      slots.push_back({nullptr, now, NoteValue{rest.halvings}.length(), rest.tuplet});
      now += rest.length();
    }
  };
  for (const Event& event : voice ? std::span(*voice) : std::span<const Event>()) {
    fill_until(event.onset);
    Tuplet tuplet = event.is_grace() || event.bar_rest ? Tuplet() : event.value.tuplet;
    Fraction written = event.is_grace() ? NoteValue{event.value.halvings, event.value.dots}.length()
                                        : event.length * Fraction(tuplet.actual, tuplet.normal);
    if (odd_part(written.denominator()) != 1) {
      tuplet = undotted_value_for(event.length).tuplet;
      written = event.length * Fraction(tuplet.actual, tuplet.normal);
    }
    if (written > 0) slots.push_back({&event, event.onset, written, tuplet});
    now = event.end();
  }
  fill_until(bar_length);
  slots.push_back({nullptr, bar_length, 0});
  return slots;
}

struct Threads {
  std::set<int> slurs;  // Still open.
  std::set<int> tied;   // The MIDI numbers that are tied over the last barline.
};

std::vector<const Voice*> share_out(const std::vector<Voice>& voices, const std::vector<Threads>& threads) {
  std::vector<const Voice*> lanes(threads.size());
  const auto place = [&](const auto& belongs) {
    for (const Voice& voice : voices) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if (!lanes[lane] && belongs(voice, threads[lane]) && std::ranges::count(lanes, &voice) == 0)
          lanes[lane] = &voice;
      }
    }
  };
  place([](const Voice& voice, const Threads& from) {
    const auto first = std::ranges::find(voice, Grace::none, &Event::grace);
    return first != voice.end() && std::ranges::any_of(first->notes, [&](const Note& note) {
             return note.tie_stop && from.tied.contains(note.pitch.midi());
           });
  });
  place([](const Voice& voice, const Threads& from) {
    return std::ranges::any_of(voice, [&](const Event& event) {
      return std::ranges::any_of(event.slur_stops, [&](int slur) { return from.slurs.contains(slur); });
    });
  });
  place([](const Voice&, const Threads&) { return true; });
  return lanes;
}

void follow(const Voice* voice, Threads& threads, Lane& lane) {
  threads.tied.clear();
  if (!voice) return;
  for (const Event& event : *voice) {
    for (const int slur : event.slur_stops) {
      if (threads.slurs.erase(slur) > 0) lane.slurs.insert(slur);
    }
    threads.slurs.insert(event.slur_starts.begin(), event.slur_starts.end());
    if (!event.is_grace()) threads.tied.clear();
    for (const Note& note : event.notes) {
      if (note.tie_start) threads.tied.insert(note.pitch.midi());
    }
  }
}

// A sign goes before the last note to start, in any lane.
void attach(const Direction& direction, std::span<Lane> lanes) {
  Slot* best = nullptr;
  for (Lane& lane : lanes) {
    std::vector<Slot>& slots = lane.bars.back();
    const auto after = std::ranges::upper_bound(slots, direction.onset, {}, &Slot::onset);
    const auto slot =
        after == slots.begin() ? after : std::ranges::lower_bound(slots, std::prev(after)->onset, {}, &Slot::onset);
    if (!best || std::pair(slot->onset, slot->event != nullptr) > std::pair(best->onset, best->event != nullptr))
      best = &*slot;
  }
  if (best) best->directions.push_back(&direction);
}

}  // namespace

std::vector<Lane> lanes_of(const Score& score) {
  std::vector<Lane> all;
  for (int staff = 0; staff < score.staff_count(); ++staff) {
    int count = 1;
    for (const Bar& bar : score.bars) count = std::max(count, count_of(bar.staves[staff].voices));
    for (int rank = 0; rank < count; ++rank) all.push_back({staff, rank, {}, {}});
    const std::span lanes = std::span(all).last(count);
    std::vector<Threads> threads(count);
    for (const Bar& bar : score.bars) {
      const std::vector<const Voice*> voices = share_out(bar.staves[staff].voices, threads);
      for (int rank = 0; rank < count; ++rank) {
        lanes[rank].bars.push_back(slots_of(voices[rank], bar.length));
        follow(voices[rank], threads[rank], lanes[rank]);
      }
      for (const Direction& direction : bar.staves[staff].directions) attach(direction, lanes);
    }
  }
  return all;
}

bool is_dotted_pair(const std::vector<Slot>& slots, std::size_t first) {
  const auto plain = [&](std::size_t i) {
    return i < slots.size() && slots[i].is_note() && slots[i].tuplet == Tuplet{};
  };
  if (!plain(first) || !plain(first + 1)) return false;
  const Fraction a = slots[first].written, b = slots[first + 1].written;
  return std::min(a, b).numerator() == 1 && (a == 3 * b || (b == 3 * a && slots[first].event->beams_to_next > 0));
}

Fraction commonest_length(const std::vector<Lane>& lanes) {
  std::map<Fraction, int> counts;
  for (const Lane& lane : lanes) {
    for (const std::vector<Slot>& slots : lane.bars) {
      for (std::size_t i = 0; i < slots.size(); ++i) {
        if (is_dotted_pair(slots, i) && slots[i].written < Fraction(1, 4)) {
          counts[(slots[i].written + slots[i + 1].written) / 2] += 2;
          ++i;
        } else if (slots[i].is_note() && slots[i].written.numerator() == 1) {
          ++counts[slots[i].written];
        }
      }
    }
  }
  if (counts.empty()) return {1, 8};
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace primavista::abc
