#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "primavista/score.h"

namespace primavista {

// Numbers slurs that are known only by their ends. Give it events in the order of time.
class SlurPairer {
 public:
  // A stop ends the latest slur of its own voice or, failing that, of its staff.
  void add(Event& event, int staff, int voice, int starts, int stops) {
    std::vector<Open>& open = open_[staff];
    for (int i = 0; i < stops && !open.empty(); ++i) {
      const auto own = std::find_if(open.rbegin(), open.rend(), [&](const Open& slur) { return slur.voice == voice; });
      const auto slur = std::prev(own == open.rend() ? open.end() : own.base());
      event.slur_stops.push_back(slur->number);
      open.erase(slur);
    }
    for (int i = 0; i < starts; ++i) {
      event.slur_starts.push_back(++count_);
      open.push_back({voice, count_});
    }
  }

  int open_on(int staff) { return static_cast<int>(open_[staff].size()); }

  // Gives up on slurs that were already open at the previous call. Call it at each system: a slur whose end was
  // missed would otherwise claim a stray one, pages later.
  void expire() {
    for (auto& [staff, open] : open_)
      std::erase_if(open, [&](const Open& slur) { return slur.number <= count_at_expiry_; });
    count_at_expiry_ = count_;
  }

 private:
  struct Open {
    int voice = 0;
    int number = 0;
  };
  std::map<int, std::vector<Open>> open_;
  int count_ = 0;
  int count_at_expiry_ = 0;
};

}  // namespace primavista
