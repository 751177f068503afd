// The way in for the command line and the browser alike. It needs no files and, with one thread, starts none.
#pragma once

#include "primavista/reader.h"
#include "reader/page.h"

namespace primavista {

// The pages of one score. It keeps what the networks said of each, and no image.
class Document {
 public:
  // `pages` is only passed on to options.progress.
  Document(const Networks& networks, ReadOptions options, int pages = 0);

  // `page` needs no more than a name, as in "page 2 of song.pdf". A page that cannot be read is skipped.
  // A page without staves is taken for a cover if it is `bound` into one file with others, before or after
  // all the music.
  void add_page(const Image& image, Page page, bool bound = false);
  void skip_page(Page page, std::string reason);

  // Runs no network, so it is quick to call again with other hints.
  Transcription transcribe(const Hints& hints = {}) const;

 private:
  Hints by_index(Hints hints) const;
  Region in_image(const Sheet& sheet, const Region& ink) const;
  void report(const Sheet& sheet);

  const Networks& networks_;
  ReadOptions options_;
  int page_count_;
  std::vector<Sheet> sheets_;         // Their systems have moved to `systems_`.
  std::vector<Reading> systems_;      // Reading::sheet is in `sheets_`.
  Transcription result_;              // All but the score.
  std::vector<std::string> closing_;  // About the pages without staves since the last that had music.
};

}  // namespace primavista
