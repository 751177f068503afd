#include "reader/document.h"

#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "reader/decode.h"
#include "reader/pieces.h"
#include "score/bar_numbers.h"
#include "score/walk.h"
#include "words/place_words.h"

namespace primavista {
namespace {

constexpr float kLeastSpacePx = 8.5F;

std::string omission_warning(Omission::Kind kind, int count, const std::string& page) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kWords = {{
      {"small or short", ", taken for ossias or footnotes."},
      {"tablature", ": tablature is not read."},
      {"percussion", ": drum notation is not read."},
      {"blank", ", on which no note or rest was found."},
      {"cut-off", ", taken for the edge of the facing page."},
  }};
  const auto [adjective, reason] = kWords[static_cast<std::size_t>(kind)];
  return concat("Left out ", count, " ", adjective, count == 1 ? " staff of " : " staves of ", page, reason);
}

// What to say of a page that gave no notes, and whether it may have had some.
std::pair<std::string, bool> absence_of_music(const std::vector<Sheet>& sheets, const std::string& page) {
  for (const Sheet& sheet : sheets) {
    for (const Omission& omission : sheet.omissions) {
      if (omission.kind != Omission::Kind::tablature && omission.kind != Omission::Kind::percussion) continue;
      const char* kind = omission.kind == Omission::Kind::tablature ? "tablature" : "drum notation";
      return {concat("No music found in ", page, ", only what looks like ", kind, ", which is not read."), true};
    }
  }
  return {concat("No music found in ", page, "."), std::ranges::any_of(sheets, &Sheet::has_staves)};
}

}  // namespace

Document::Document(const Networks& networks, ReadOptions options, int pages)
    : networks_(networks), options_(std::move(options)), page_count_(pages) {
  if (options_.threads <= 0) options_.threads = core_count();
}

void Document::add_page(const Image& image, Page page, bool bound) {
  page.width = image.width;
  page.height = image.height;
  const int number = count_of(result_.pages);
  std::mutex one_at_a_time;
  const auto progress = [&](float share) {
    const std::scoped_lock lock(one_at_a_time);
    if (options_.progress && !options_.progress({number, page_count_, share})) throw Cancelled();
  };
  std::vector<Sheet> sheets;
  try {
    progress(0);
    const PageTools tools = {networks_, options_.threads, progress, options_.text};
    sheets = options_.region ? read_region(tools, image, *options_.region) : read_page(tools, image);
  } catch (const Error& error) {
    return skip_page(page, concat("Cannot read ", page.name, ": ", error.what()));
  }
  if (std::ranges::all_of(sheets, [](const Sheet& sheet) { return sheet.systems.empty(); })) {
    const auto [message, lost] = absence_of_music(sheets, page.name);
    (!bound || lost ? result_.skipped : systems_.empty() ? result_.warnings : closing_).push_back(message);
    result_.pages.push_back(std::move(page));
    return;
  }
  // Between pages of music, one without may be a bad scan.
  std::ranges::move(std::exchange(closing_, {}), std::back_inserter(result_.skipped));
  page.turns = sheets.front().frame.turns;
  if (sheets.front().space_px < kLeastSpacePx) {
    result_.warnings.push_back(concat("Staff lines are only ", nearest(sheets.front().space_px), " pixels apart in ",
                                      page.name, "; a finer scan would have fewer errors."));
  }
  result_.pages.push_back(std::move(page));
  for (Sheet& sheet : sheets) {
    sheet.frame.page = number;
    report(sheet);
    for (Reading& system : std::exchange(sheet.systems, {})) {
      system.sheet = count_of(sheets_);
      systems_.push_back(std::move(system));
    }
    sheets_.push_back(std::move(sheet));
  }
}

void Document::skip_page(Page page, std::string reason) {
  result_.pages.push_back(std::move(page));
  result_.skipped.push_back(std::move(reason));
}

Region Document::in_image(const Sheet& sheet, const Region& ink) const {
  const Region box = sheet.frame.in_image(ink);
  const Page& page = result_.pages[box.page];
  const auto within = [](float at, int size) { return std::clamp(at, 0.F, static_cast<float>(size)); };
  return {box.page, within(box.left, page.width), within(box.top, page.height), within(box.right, page.width),
          within(box.bottom, page.height)};
}

void Document::report(const Sheet& sheet) {
  std::map<Omission::Kind, int> counts;
  for (const Omission& omission : sheet.omissions) {
    ++counts[omission.kind];
    result_.omissions.push_back({omission.kind, in_image(sheet, omission.region)});
  }
  for (const auto& [kind, count] : counts)
    result_.warnings.push_back(omission_warning(kind, count, result_.pages.back().name));
}

// Only decoding tells whether the first bar is a pickup.
Hints Document::by_index(Hints hints) const {
  const auto is_later = [](const Hint& hint) { return hint.bar > 0; };
  if (!hints.by_number || std::ranges::none_of(hints.signatures, is_later)) return hints;
  Hints opening = hints;
  std::erase_if(opening.signatures, is_later);
  const int first = first_bar_number(decode(systems_, options_.threads, opening));
  for (Hint& hint : hints.signatures) hint.bar -= is_later(hint) ? first : 0;
  return hints;
}

Transcription Document::transcribe(const Hints& hints) const {
  Transcription result = result_;
  result.warnings.insert(result.warnings.end(), closing_.begin(), closing_.end());
  // Until the end of this function, regions are in the ink of a sheet, and Region::page is in `sheets_`.
  result.score = decode(systems_, options_.threads, by_index(hints));
  if (systems_.empty() && result.skipped.empty()) result.skipped = std::exchange(result.warnings, {});
  result.pieces = find_pieces(result.score);
  std::vector<const SheetWords*> words;
  std::ranges::transform(sheets_, std::back_inserter(words), [](const Sheet& sheet) { return &sheet.words; });
  place_words(result, words);

  const auto place = [&](Region& region) {
    if (region.page >= 0) region = in_image(sheets_[region.page], region);
  };
  for (Bar& bar : result.score.bars) {
    for (StaffBar& staff : bar.staves) place(staff.region);
  }
  for_each_event(result.score, [&](Event& event, Place) {
    place(event.region);
    for (Note& note : event.notes) place(note.region);
  });
  return result;
}

}  // namespace primavista
