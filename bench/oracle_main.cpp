// primavista-oracle TRUTH_DIR RESULT_DIR NAME PAGES SCORE_OR_FOLDER...
// Cuts pages at random from the scores, and writes each as it is and as the oracle reads it.
// Under a folder, only works that are held out of training are used; a score named by itself is always used.
#include <iostream>

#include "base/files.h"
#include "base/text.h"
#include "engrave/corpus.h"
#include "oracle.h"
#include "primavista/formats.h"
#include "score/normal_form.h"
#include "score/walk.h"

namespace primavista {
namespace {

Score cut_page(const Score& score, Random& random) {
  constexpr int kNotesOnPage = 450, kMostBars = 32;
  const int first = random.below(std::max(1, count_of(score.bars) - 12));
  std::vector<int> notes(score.bars.size());
  for_each_event(score, [&](const Event& event, Place place) { notes[place.bar] += count_of(event.notes); });
  int count = 0;
  for (int total = 0; total < kNotesOnPage && count < kMostBars && first + count < count_of(notes); ++count)
    total += notes[first + count];
  return excerpt(score, first, count);
}

void run(const std::vector<std::string>& arguments) {
  std::vector<std::filesystem::path> scores;
  for (const std::string& source : std::span(arguments).subspan(4)) {
    std::ranges::copy_if(find_files({source}, {".krn", ".musicxml"}), std::back_inserter(scores),
                         [&](const std::filesystem::path& score) { return score == source || is_held_out(score); });
  }
  if (scores.empty()) throw Error("There are no held-out scores.");
  Engraver engraver;
  const auto job = [&](int page) {
    Random random(page);
    const std::filesystem::path& source = random.pick(scores);
    const Score truth = cut_page(read_score(source), random);
    const std::string name = concat(arguments[2], '-', page, '-', source.stem().string(), ".musicxml");
    write_file(std::filesystem::path(arguments[0]) / name, write_score(truth, Format::musicxml));
    const Score result = read_with_oracle(engraver, truth, &random);
    if (!result.bars.empty())
      write_file(std::filesystem::path(arguments[1]) / name, write_score(result, Format::musicxml));
  };
  run_isolated(std::stoi(arguments[3]), job, [&](int page, bool succeeded) {
    if (!succeeded) std::cerr << arguments[2] << " page " << page << " failed.\n";
  });
}

}  // namespace
}  // namespace primavista

int main(int argc, char** argv) {
  if (argc < 6) {
    std::cerr << "usage: primavista-oracle TRUTH_DIR RESULT_DIR NAME PAGES SCORE_OR_FOLDER...\n";
    return 2;
  }
  primavista::run({argv + 1, argv + argc});
}
