#pragma once

#include <algorithm>

namespace primavista {

// Sums over some bundles.
struct Tally {
  double bundles = 0;
  double heat_loss = 0;
  double class_loss = 0;
  double link_loss = 0;
  double notes = 0;    // Notes and rests.
  double missed = 0;   // Not spotted, or rejected.
  double misread = 0;  // With a wrong position, value, dots, size or accidental.
  double ghosts = 0;

  Tally& operator+=(const Tally& other) {
    for (const auto member : {&Tally::bundles, &Tally::heat_loss, &Tally::class_loss, &Tally::link_loss, &Tally::notes,
                              &Tally::missed, &Tally::misread, &Tally::ghosts}) {
      this->*member += other.*member;
    }
    return *this;
  }
  double loss() const { return (heat_loss + class_loss + link_loss) / std::max(bundles, 1.0); }
  double percent(double count) const { return 100 * count / std::max(notes, 1.0); }
};

}  // namespace primavista
