#include "tune/examples.h"

#include <map>
#include <numeric>

#include "base/numbers.h"
#include "base/text.h"
#include "engrave/corpus.h"
#include "primavista/error.h"
#include "primavista/formats.h"
#include "score/walk.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;

// Every run of so many steps in the top line, ornaments and repeated notes aside.
std::set<std::vector<int>> runs_of(const Score& score) {
  constexpr int kSteps = 7;
  std::vector<int> steps;
  std::optional<int> last;
  for_each_event(score, [&](const Event& event, Place place) {
    if (place.staff > 0 || place.voice > 0 || event.is_rest() || event.is_grace()) return;
    const int degree = event.notes.back().pitch.degree;
    if (last && degree != *last) steps.push_back(degree - *last);
    last = degree;
  });
  std::set<std::vector<int>> runs;
  for (int i = 0; i + kSteps <= count_of(steps); ++i) runs.emplace(steps.begin() + i, steps.begin() + i + kSteps);
  return runs;
}

}  // namespace

std::vector<Example> find_examples(const fs::path& folder) {
  std::map<fs::path, Example> by_stem;
  const auto file_as = [&](const std::vector<fs::path>& files, fs::path Example::* kind) {
    for (const fs::path& file : files) {
      fs::path& slot = by_stem[fs::path(file).replace_extension()].*kind;
      if (!slot.empty())
        throw Error(concat(slot.string(), " and ", file.string(), " have one name; keep one of them."));
      slot = file;
    }
  };
  file_as(find_files({folder}, {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".pdf"}), &Example::image);
  if (by_stem.empty()) throw Error(concat("There are no images in ", folder.string(), "."));
  file_as(find_scores({folder}), &Example::transcription);
  std::vector<Example> examples;
  for (auto& [stem, example] : by_stem) {
    if (example.image.empty()) throw Error(concat(example.transcription.string(), " has no image of the same name."));
    if (example.transcription.empty())
      throw Error(concat(example.image.string(), " has no ABC, **kern or MusicXML file of the same name."));
    example.tunes = read_scores(example.transcription);
    examples.push_back(std::move(example));
  }
  return examples;
}

bool same_tune(const Score& a, const Score& b) {
  if (!tune_key(a).empty() && tune_key(a) == tune_key(b)) return true;
  const std::set<std::vector<int>> first = runs_of(a), second = runs_of(b);
  const auto shared = std::ranges::count_if(first, [&](const std::vector<int>& run) { return second.contains(run); });
  return shared > 0 && 4 * shared >= std::min(count_of(first), count_of(second));
}

void split_by_tune(std::span<Example> examples) {
  const auto share_a_tune = [](const Example& a, const Example& b) {
    return std::ranges::any_of(a.tunes, [&](const Score& tune) {
      return std::ranges::any_of(b.tunes, [&](const Score& other) { return same_tune(tune, other); });
    });
  };
  std::vector<int> groups(examples.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (int i = 0; i < count_of(examples); ++i) {
    for (int j = 0; j < i; ++j) {
      if (groups[i] != groups[j] && share_a_tune(examples[i], examples[j]))
        std::ranges::replace(groups, int{groups[i]}, int{groups[j]});
    }
  }
  std::map<int, int> sizes;
  for (const int group : groups) ++sizes[group];
  if (sizes.size() < 2)
    throw Error(
        "All the images show one tune. Add another, so that the result can be tested on music that it has not seen.");
  // From the last on, while that leaves most for training; failing that, the smallest group.
  std::set<int> chosen;
  int room = std::max(1, count_of(examples) / 4);
  for (auto group = sizes.rbegin(); group != sizes.rend(); ++group) {
    if (group->second > room) continue;
    room -= group->second;
    chosen.insert(group->first);
  }
  if (chosen.empty())
    chosen.insert(std::ranges::min_element(sizes, {}, [](auto group) { return group.second; })->first);
  for (std::size_t i = 0; i < examples.size(); ++i) examples[i].held_out = chosen.contains(groups[i]);
}

}  // namespace primavista
