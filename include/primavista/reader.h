#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "primavista/image.h"
#include "primavista/score.h"

namespace primavista {

class Networks;

// A correction. It holds from the start of its bar until the page prints a change, or until the next correction.
struct Hint {
  int bar = 0;     // In Score::bars.
  int staff = -1;  // Of the score, or -1 for all. A meter is always for all.
  std::optional<Clef> clef = {};
  std::optional<int> key = {};
  std::optional<Meter> meter = {};
};

// What the user knows better than the page shows. Hints that do not fit the music throw Error.
struct Hints {
  std::vector<Hint> signatures = {};
  std::vector<Part> parts = {};                 // In place of those that are found.
  std::map<int, std::vector<int>> staves = {};  // For a system, the staff of the score that each of its staves is.
  bool by_number = false;                       // Hint::bar is then the number that the output gives the bar.
};

// Pages of a file, from 0.
struct PageRange {
  int first = 0;
  int last = 0;
};

struct Progress {
  int page = 0;     // Among all the pages given, from 0.
  int pages = 0;    // 0 if that is not known.
  float share = 0;  // Of this page. It starts again if the page has to be turned.
};

struct ReadOptions {
  int threads = 0;                    // 0 uses every core. The result is the same for any number.
  bool text = true;                   // Whether to read words.
  std::vector<PageRange> pages = {};  // Of each file. None means all.
  std::optional<Region> region = {};  // The part of each page to read, in its pixels.
  bool pictures = false;              // Whether Reader keeps each Page::picture.
  Hints hints = {};
  // Called after each staff, on any thread but never on two at once. If it returns false, reading throws Cancelled.
  std::function<bool(const Progress&)> progress = {};
};

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "Reading was cancelled."; }
};

// What Region::page stands for.
struct Page {
  std::string name;
  int width = 0;  // Of the Image; 0 if it could not be loaded.
  int height = 0;
  int turns = 0;             // Quarter turns clockwise that set its music upright. Regions are not turned.
  std::string picture = {};  // A data: URL of the whole Image, at any scale.
};

// A staff that was found but is not in the score.
struct Omission {
  enum class Kind : std::uint8_t { aside, tablature, percussion, empty, cut_off };
  Kind kind = Kind::aside;
  Region region = {};
};

// A tune or a movement.
struct Piece {
  int bar = 0;  // Its first.
  std::string title = {};
  std::string composer = {};
};

struct Transcription {
  Score score;                       // It has no bars if no music was found.
  std::vector<std::string> skipped;  // One sentence for each file or page that gave nothing, covers aside.
  std::vector<std::string> warnings;
  std::vector<Page> pages;
  std::vector<Omission> omissions;  // The warnings name these too.
  std::vector<Piece> pieces;
};

// A score for each piece.
std::vector<Score> split_into_pieces(const Transcription& transcription);

// Whether a bar is so likely to hold an error that someone should look at it.
bool needs_checking(const Bar& bar);

// Immutable once made: any number of threads may call read() at once.
class Reader {
 public:
  // Throws Error if the file is not a model that this release can use.
  // Words are read only if `words_model` is given.
  explicit Reader(const std::filesystem::path& model, const std::filesystem::path& words_model = {});

  Transcription read(const Image& page, const ReadOptions& options = {}) const;

  // The pages of every file, in order, as one score. A bad file or page costs only itself.
  // Throws Error for more than 2,000 pages.
  Transcription read(std::span<const std::filesystem::path> files, const ReadOptions& options = {}) const;

 private:
  std::shared_ptr<const Networks> networks_;
};

}  // namespace primavista
