// Scores from and to text. Readers throw Error with the line and the cause.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "primavista/score.h"

namespace primavista {

// An .mxl file is compressed MusicXML. MIDI is only written.
enum class Format : std::uint8_t { kern, musicxml, mxl, abc, midi };

// "kern", "musicxml", "mxl", "abc" or "midi".
std::optional<Format> format_named(std::string_view name);

// By extension, in any case. Throws Error for one that names no format.
Format format_of(const std::filesystem::path& path);
std::string_view extension_of(Format format);

// Every tune of a file; only ABC can hold more than one. With `skipped`, a malformed tune among sound ones is no Error:
// its line and cause go there.
std::vector<Score> read_scores(std::string_view text, Format format, std::vector<std::string>* skipped = nullptr);
std::vector<Score> read_scores(const std::filesystem::path& path, std::vector<std::string>* skipped = nullptr);

// One score of several tunes, each on a new system and under its title.
Score joined(std::vector<Score> tunes);

// A file's tunes, joined.
Score read_score(std::string_view text, Format format);
Score read_score(const std::filesystem::path& path);

std::string write_score(const Score& score, Format format);

// In ABC, a record for each tune; in the other formats, the tunes joined.
std::string write_scores(std::span<const Score> tunes, Format format);

// The reduced **kern that Transcoda learns: the normal form without words, dynamics, stems and some marks.
std::string write_reduced_kern(const Score& score);

// What is wrong with a file, each as "line 5, bar 2: cause"; nothing if it is valid.
std::vector<std::string> validate(std::string_view text, Format format);
std::vector<std::string> validate(const std::filesystem::path& path);

// What the score has that write_score() leaves out of this format, such as "octave lines".
std::set<std::string> losses_in(const Score& score, Format format);

}  // namespace primavista
