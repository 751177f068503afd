#include "words/crops.h"

#include "words/blots.h"
#include "words/phrase.h"

namespace primavista {
namespace {

// A blot that may be a letter, or several that touch.
struct Seed {
  float left, right, top, bottom;
  float space;  // Of the nearest staff.

  float height() const { return bottom - top; }
  float centre() const { return (left + right) / 2; }
};
using Chain = std::vector<Seed>;

std::vector<Seed> find_seeds(const InkPage& page, std::span<const StaffCurve> staves, std::span<const Region> symbols) {
  std::vector<Seed> seeds;
  for (const Blot& blot : find_blots(page.ink)) {
    Seed seed = {static_cast<float>(blot.left), static_cast<float>(blot.right), static_cast<float>(blot.top),
                 static_cast<float>(blot.bottom), page.space_px};
    const float height = seed.height(), width = seed.right - seed.left;
    const float fill = static_cast<float>(blot.area) / (width * height);
    if (height < std::max(4.F, 0.5F * seed.space) || height > 10 * seed.space || width > 12 * height || fill < 0.12F)
      continue;
    const Neighbours near = neighbours_of(staves, seed.centre(), seed.top + height / 2);
    const StaffCurve& staff = staves[near.nearer()];
    seed.space = staff.centre().space;
    const float distance = std::min(near.up, near.down);
    const bool beside = seed.right < staff.left || seed.left > staff.right;
    if (!beside && distance < 0.1F) continue;
    if (height > seed.space * std::max(4.F, distance)) continue;
    if (width > 2 * height && fill < 0.22F) continue;  // A slur or a hairpin.
    const auto holds = [&](const Region& symbol) {
      const float x = (symbol.left + symbol.right) / 2, y = (symbol.top + symbol.bottom) / 2;
      return x > seed.left && x < seed.right && y > seed.top && y < seed.bottom;
    };
    if (std::ranges::none_of(symbols, holds)) seeds.push_back(seed);
  }
  std::ranges::stable_sort(seeds, {}, &Seed::left);
  return seeds;
}

template <class Measure>
float quantile(std::span<const Seed> seeds, float share, const Measure& measure) {
  std::vector<float> values;
  for (const Seed& seed : seeds) values.push_back(std::invoke(measure, seed));
  const auto chosen = values.begin() + nearest(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

// Each seed joins the chain on its left whose last few it lines up with best, so a tall blot cannot join two lines.
std::vector<Chain> chain_seeds(const std::vector<Seed>& seeds) {
  struct Open {
    Chain seeds;
    float top, bottom, right;
  };
  std::vector<Chain> chains;
  std::vector<Open> open;
  const auto reach = [](const Open& chain) { return chain.right + 1.9F * (chain.bottom - chain.top); };
  for (const Seed& seed : seeds) {
    std::erase_if(open, [&](Open& chain) {
      if (reach(chain) >= seed.left) return false;
      chains.push_back(std::move(chain.seeds));
      return true;
    });
    const auto fit = [&](const Open& chain) {
      const float overlap = std::min(chain.bottom, seed.bottom) - std::max(chain.top, seed.top);
      const auto [low, high] = std::minmax({chain.bottom - chain.top, seed.height()});
      return overlap > 0.55F * low && high < 2.5F * low ? overlap / high : 0;
    };
    auto best = std::ranges::max_element(open, {}, fit);
    if (best == open.end() || fit(*best) == 0) best = open.insert(open.end(), Open{});
    best->seeds.push_back(seed);
    const auto recent = std::span(best->seeds).last(std::min<std::size_t>(5, best->seeds.size()));
    best->top = quantile(recent, 0.3F, &Seed::top);
    best->bottom = quantile(recent, 0.4F, &Seed::bottom);
    best->right = std::max(best->right, seed.right);
  }
  for (Open& chain : open) chains.push_back(std::move(chain.seeds));
  return chains;
}

Crop crop_of(const Chain& chain, std::span<const StaffCurve> staves) {
  const Seed& middle = chain[chain.size() / 2];
  Crop crop = {neighbours_of(staves, middle.centre(), (middle.top + middle.bottom) / 2).nearer(), chain.front().left,
               quantile(chain, 1, &Seed::right)};
  const auto below = [&](const Seed& seed, float y) { return y - staves[crop.staff].at(seed.centre()).y; };
  crop.offset = quantile(chain, 0.45F, [&](const Seed& seed) { return below(seed, seed.bottom); });
  const auto rise = [&](const Seed& seed) { return crop.offset - below(seed, seed.top); };
  const float tall = quantile(chain, 0.85F, rise), low = quantile(chain, 0.2F, rise);
  // Letters of one height are small ones if they are small beside the staff, and capitals if they are large.
  const float guess = std::clamp(1.45F * middle.space / tall, 1.F, 1.4F);
  crop.size = std::max(6.F, tall > 1.25F * low ? tall : tall * guess);
  return crop;
}

}  // namespace

Crop widened(const InkPage& page, const StaffCurve& staff, Crop crop) {
  constexpr float kGap = 0.8F, kFarthest = 5, kMargin = 0.5F;
  const auto inked = [&](float x) {
    const float baseline = staff.at(x).y + crop.offset;
    return std::ranges::any_of(std::array{0.1F, 0.3F, 0.5F},
                               [&](float rise) { return page.at(x, baseline - rise * crop.size) > kInkLevel; });
  };
  for (const auto& [end, step] : {std::pair(&crop.left, -1.F), std::pair(&crop.right, 1.F)}) {
    const float start = *end;
    for (int i = 0; i < nearest(kFarthest * crop.size); ++i) {
      const float x = start + step * static_cast<float>(i);
      if (step * (x - *end) >= kGap * crop.size) break;
      if (inked(x)) *end = x;
    }
    *end += step * kMargin * crop.size;
  }
  return crop;
}

std::vector<Crop> find_crops(const InkPage& page, std::span<const StaffCurve> staves, std::span<const Region> symbols) {
  std::vector<Chain> chains = chain_seeds(find_seeds(page, staves, symbols));
  std::ranges::stable_sort(chains, std::greater(), &Chain::size);
  std::vector<Crop> crops;
  for (const Chain& chain : chains) {
    const Seed& first = chain.front();
    const float width = first.right - first.left;
    if (chain.size() == 1 && (width < 0.3F * first.height() || std::max(width, first.height()) < 0.8F * first.space))
      continue;
    const Crop tight = crop_of(chain, staves), crop = widened(page, staves[tight.staff], tight);
    const auto baseline = [&](const Crop& of) { return staves[of.staff].at(first.centre()).y + of.offset; };
    const auto same = std::ranges::find_if(crops, [&](const Crop& other) {
      return other.left < crop.right && crop.left < other.right && other.size < 2 * crop.size &&
             crop.size < 1.5F * other.size && std::abs(baseline(other) - baseline(crop)) < 0.3F * other.size;
    });
    if (same == crops.end()) {
      crops.push_back(crop);
    } else {
      same->left = std::min(same->left, crop.left);
      same->right = std::max(same->right, crop.right);
    }
  }
  return crops;
}

Image cut_line(const InkPage& page, const StaffCurve& staff, const Crop& crop) {
  const float step = crop.size / kCapitalHeight;
  Image line((static_cast<int>((crop.right - crop.left) / step) / kLineTokenWidth + 1) * kLineTokenWidth, kLineHeight);
  const int samples = std::max(1, nearest(0.8F * step));  // Each way, in a pixel of the line.
  const auto along = [&](int sample) {
    return step * (static_cast<float>(sample) + 0.5F) / static_cast<float>(samples);
  };
  for (int x = 0; x < line.width; ++x) {
    const float top = staff.at(crop.left + along(x * samples)).y + crop.offset - kBaseline * step - 0.5F;
    std::array<float, kLineHeight> sums = {};
    for (int across = x * samples; across < (x + 1) * samples; ++across) {
      for (int down = 0; down < kLineHeight * samples; ++down)
        sums[down / samples] += page.at(crop.left + along(across) - 0.5F, top + along(down));
    }
    for (int y = 0; y < kLineHeight; ++y)
      line.at(x, y) = static_cast<std::uint8_t>(sums[y] / static_cast<float>(samples * samples));
  }
  return line;
}

}  // namespace primavista
