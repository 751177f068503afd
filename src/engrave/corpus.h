#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "primavista/score.h"

namespace primavista {

// The files among `paths`, and anywhere inside those that are folders, that have one of the extensions, in any case.
// Sorted.
std::vector<std::filesystem::path> find_files(const std::vector<std::filesystem::path>& paths,
                                              const std::vector<std::string_view>& extensions);

// Those that are **kern, MusicXML or ABC. Throws Error if there are none.
std::vector<std::filesystem::path> find_scores(const std::vector<std::filesystem::path>& paths);

// One work in 32 is never trained on. A work is named by its file's name up to the first hyphen, so that
// editions such as 028-1-BH and 028-1-C fall on one side.
bool is_held_out(const std::filesystem::path& file);

// The same, but an ABC tune is named by its title.
bool is_held_out(const std::filesystem::path& file, const Score& piece);

// A title without its case, punctuation, article and anything in brackets.
std::string tune_key(const Score& tune);

// Runs job(0) to job(count - 1), each in a process of its own, since bad input can crash or hang the engraver.
// Calls done(index, succeeded) in this process.
void run_isolated(int count, const std::function<void(int)>& job, const std::function<void(int, bool)>& done);

struct CorpusOptions {
  std::vector<std::filesystem::path> scores;
  std::filesystem::path stock;
  std::uint64_t seed = 1;
  double density = 1;  // 1 engraves about half of the notes of a short piece, and at most 16 excerpts.
  bool holds_out = true;
};

// Adds one file of engravings for each score to the stock folder. Calls report(score, succeeded) for each.
void engrave_corpus(const CorpusOptions& options,
                    const std::function<void(const std::filesystem::path&, bool)>& report);

}  // namespace primavista
