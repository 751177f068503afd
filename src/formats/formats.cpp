#include "primavista/formats.h"

#include <algorithm>

#include "formats/abc.h"
#include "formats/kern.h"
#include "formats/limits.h"
#include "formats/midi.h"
#include "formats/musicxml.h"
#include "formats/text.h"
#include "score/normal_form.h"
#include "score/walk.h"

namespace primavista {
namespace {

// In the order of Format.
constexpr std::array<std::string_view, 5> kNames = {"kern", "musicxml", "mxl", "abc", "midi"};
constexpr std::array<std::string_view, 5> kExtensions = {".krn", ".musicxml", ".mxl", ".abc", ".mid"};

std::vector<Score> read_any(std::string_view text, Format format, std::vector<std::string>* skipped,
                            Findings* findings) {
  if (format == Format::midi) throw Error("MIDI can be written, but not read.");
  if (text.size() > kMostBytes) throw Error(concat("It is larger than ", kMostBytes >> 20, " MB."));
  if (format == Format::abc) return read_abc(checked_text(text), skipped, findings);
  std::vector<Score> scores(1);
  if (format == Format::kern) {
    scores[0] = read_kern(checked_text(text), findings);
  } else {
    scores[0] = format == Format::mxl ? read_musicxml(unpack_mxl(text), findings) : read_musicxml(text, findings);
  }
  return scores;
}

}  // namespace

std::optional<Format> format_named(std::string_view name) {
  const std::optional<int> index = index_in(kNames, name);
  return index ? std::optional(static_cast<Format>(*index)) : std::nullopt;
}

Format format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (const std::optional<int> index = index_in(kExtensions, extension)) return static_cast<Format>(*index);
  if (extension == ".xml") return Format::musicxml;
  if (const auto format = extension.empty() ? std::nullopt : format_named(extension.substr(1))) return *format;
  throw Error(concat("Cannot tell the format of ", path.string(), ": name it .krn, .musicxml, .mxl, .abc or .mid."));
}

std::string_view extension_of(Format format) { return kExtensions[static_cast<std::size_t>(format)]; }

std::vector<Score> read_scores(std::string_view text, Format format, std::vector<std::string>* skipped) {
  return read_any(text, format, skipped, nullptr);
}

std::vector<Score> read_scores(const std::filesystem::path& path, std::vector<std::string>* skipped) {
  const Format format = format_of(path);
  const std::string text = read_score_file(path);
  try {
    return read_scores(text, format, skipped);
  } catch (const Error& error) {
    throw Error(concat(path.string(), ": ", error.what()));
  }
}

Score joined(std::vector<Score> tunes) {
  if (tunes.size() <= 1) return tunes.empty() ? Score() : std::move(tunes[0]);
  Score all;
  all.parts = std::ranges::max_element(tunes, {}, &Score::staff_count)->parts;
  int slurs = 0;
  for (Score& tune : tunes) {
    all.left_out.merge(tune.left_out);
    if (tune.bars.empty()) continue;
    check_bar_count((all.bars.size() + tune.bars.size()) * all.staff_count());
    const int slurs_before = slurs;
    for_each_event(tune, [&](Event& event, Place) {
      for (int& slur : event.slur_starts) slurs = std::max(slurs, slur += slurs_before);
      for (int& slur : event.slur_stops) slur += slurs_before;
    });
    for (Bar& bar : tune.bars) bar.staves.resize(all.staff_count());
    Bar& opening = tune.bars.front();
    opening.new_system = !all.bars.empty();
    if (!tune.bars.back().repeat_end) tune.bars.back().barline = Barline::final;
    for (StaffBar& staff : opening.staves) {
      staff.key = staff.key.value_or(0);
      staff.clefs.insert(staff.clefs.begin(), {0, Clef()});
      staff.octave_lines.insert(staff.octave_lines.begin(), {0, 0});
    }
    for (const std::string& heading : {tune.title, tune.composer})
      opening.staves[0].directions.push_back({0, Direction::Kind::words, heading, true});
    std::ranges::move(tune.remarks, std::back_inserter(all.remarks));
    std::ranges::move(tune.bars, std::back_inserter(all.bars));
    tune = {};
  }
  std::erase_if(all.remarks, [](const Remark& remark) { return remark.key == "X"; });
  normalize(all);
  return all;
}

Score read_score(std::string_view text, Format format) { return joined(read_scores(text, format)); }
Score read_score(const std::filesystem::path& path) { return joined(read_scores(path)); }

std::string write_score(const Score& score, Format format) {
  if (format == Format::kern) return write_kern(score);
  if (format == Format::abc) return write_abc({&score, 1});
  if (format == Format::midi) return write_midi(score);
  return format == Format::mxl ? pack_mxl(write_musicxml(score)) : write_musicxml(score);
}

std::string write_scores(std::span<const Score> tunes, Format format) {
  if (format == Format::abc) return write_abc(tunes);
  return tunes.size() == 1 ? write_score(tunes[0], format) : write_score(joined({tunes.begin(), tunes.end()}), format);
}

std::string write_reduced_kern(const Score& score) { return write_kern(score, true); }

std::vector<std::string> validate(std::string_view text, Format format) {
  Findings findings;
  std::vector<std::string> errors;
  try {
    read_any(text, format, &errors, &findings);
  } catch (const Error& error) {
    errors.emplace_back(error.what());
  }
  std::vector<std::string> messages = findings.messages();
  messages.insert(messages.end(), errors.begin(), errors.end());
  return messages;
}

std::vector<std::string> validate(const std::filesystem::path& path) {
  return validate(read_score_file(path), format_of(path));
}

std::set<std::string> losses_in(const Score& score, Format format) {
  if (format == Format::kern) return kern_losses(score);
  if (format == Format::abc) return abc_losses(score);
  return format == Format::midi ? midi_losses(score) : std::set<std::string>();
}

}  // namespace primavista
