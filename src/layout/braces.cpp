#include "layout/braces.h"

#include <array>
#include <map>
#include <span>

#include "base/numbers.h"

namespace primavista {
namespace {

enum class Tie : std::uint8_t { unknown, brace, bracket };

constexpr int kSamples = 41;
using Profile = std::array<float, kSamples>;

float median_of(const Profile& profile, int first, int end) {
  std::vector<float> values(profile.begin() + first, profile.begin() + end);
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// From the outline of the ink before two staves. A bracket's is straight and its stroke is thick. A brace's bulges
// from both ends, and comes to a point in the middle.
Tie tie_of(const InkPage& page, const StaffCurve& upper, const StaffCurve& lower) {
  constexpr float kInk = 100, kWidestGap = 1.2F, kStep = 0.07F;
  const float space = upper.centre().space, start = std::max(upper.left, lower.left) + 0.3F * space;
  const float top = upper.at(start).y - 1.8F * space, bottom = lower.at(start).y + 1.8F * space;
  Profile depth = {}, stroke = {};  // In spaces.
  for (int i = 0; i < kSamples; ++i) {
    const float y = std::lerp(top, bottom, static_cast<float>(i) / (kSamples - 1));
    for (int step = 0, run = 0; step < 70 && static_cast<float>(step) * kStep < depth[i] + kWidestGap; ++step) {
      run = page.at(start - static_cast<float>(step) * kStep * space, y) > kInk ? run + 1 : 0;
      if (run > 0)
        std::tie(depth[i], stroke[i]) = std::pair(static_cast<float>(step) * kStep, static_cast<float>(run) * kStep);
    }
  }
  const float above = median_of(depth, 4, 16), below = median_of(depth, 25, 37);
  int straight = 0, jumps = 0;
  for (int i = 0; i < kSamples; ++i) {
    depth[i] -= std::lerp(above, below, (static_cast<float>(i) - 9.5F) / 21);
    straight += std::abs(depth[i]) < 0.15F && stroke[i] > 0.34F;
    jumps += i > 0 && std::abs(depth[i] - depth[i - 1]) > 0.7F;
  }
  if (straight >= kSamples - 4) return Tie::bracket;
  const bool curved =
      std::min(depth[0], depth[1]) < -0.2F && std::min(depth[kSamples - 2], depth[kSamples - 1]) < -0.2F;
  const bool pointed = std::ranges::max(std::span(depth).subspan(15, 11)) > 0.25F;
  return curved && pointed && jumps <= 1 && std::min(above, below) > 0.8F ? Tie::brace : Tie::unknown;
}

bool is_pair(const std::vector<bool>& joined, int upper) {
  return joined[upper] && !joined[upper + 1] && (upper == 0 || !joined[upper - 1]);
}

}  // namespace

void find_keyboards(const InkPage& page, std::vector<System>& systems) {
  struct Votes {
    int systems = 0, braces = 0, brackets = 0, pairs = 0;
  };
  std::map<std::pair<int, int>, Votes> votes;  // By the system's size and the upper staff.
  std::vector<std::vector<Tie>> ties;
  for (const System& system : systems) {
    std::vector<Tie>& own = ties.emplace_back();
    for (int i = 0; i + 1 < count_of(system.staves); ++i) {
      own.push_back(tie_of(page, system.staves[i], system.staves[i + 1]));
      Votes& vote = votes[{count_of(system.staves), i}];
      vote = {vote.systems + 1, vote.braces + (own[i] == Tie::brace), vote.brackets + (own[i] == Tie::bracket),
              vote.pairs + is_pair(system.joined, i)};
    }
  }
  for (int s = 0; s < count_of(systems); ++s) {
    std::vector<bool>& joined = systems[s].joined;
    std::vector<bool> keyboards(joined.size());
    for (int i = 0; i + 1 < count_of(joined); ++i) {
      const Votes& vote = votes[{count_of(joined), i}];
      const bool bracketed = ties[s][i] == Tie::bracket || vote.brackets > vote.braces;
      const bool likely = is_pair(joined, i) || 2 * std::max(vote.braces, vote.pairs) > vote.systems;
      keyboards[i] = (i == 0 || !keyboards[i - 1]) && (ties[s][i] == Tie::brace || (likely && !bracketed));
    }
    for (int i = 0; i + 1 < count_of(joined); ++i)
      joined[i] = keyboards[i] || (joined[i] && !keyboards[i + 1] && !(i > 0 && keyboards[i - 1]));
    for (int i = 0; i + 1 < count_of(joined); ++i) joined[i] = joined[i] && (keyboards[i] || !is_pair(joined, i));
  }
}

}  // namespace primavista
