#include "primavista/metrics.h"

#include "base/text.h"
#include "metrics/distance.h"
#include "metrics/omr_ned.h"
#include "metrics/tedn.h"
#include "primavista/formats.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Staves = std::vector<std::vector<int>>;

void operator+=(ErrorCount& sum, const ErrorCount& count) {
  sum.edits += count.edits;
  sum.size += count.size;
}

// Each staff's notes in time, a chord's from the lowest, each as number(MIDI pitch, length).
Staves notes_of(const Score& score, const auto& number) {
  Staves staves(score.bars.empty() ? 0 : score.staff_count());
  for (const Bar& bar : score.bars) {
    std::vector<std::tuple<Fraction, bool, int, Fraction, int, int>> notes;
    for (int staff = 0; staff < count_of(staves); ++staff) {
      for (const Voice& voice : bar.staves[staff].voices) {
        for (const Event& event : voice) {
          if (event.hidden) continue;
          for (const Note& note : event.notes) {
            notes.emplace_back(event.onset, !event.is_grace(), event.is_grace() ? count_of(notes) : note.pitch.midi(),
                               event.length, note.pitch.midi(), staff + event.notes[0].staff_shift);
          }
        }
      }
    }
    std::ranges::sort(notes);
    for (const auto& [onset, timed, rank, length, pitch, staff] : notes) staves[staff].push_back(number(pitch, length));
  }
  return staves;
}

// Staves are aligned first, so one that is missed costs its notes and no more.
ErrorCount note_errors(const Score& truth, const Score& prediction, bool with_lengths) {
  Numbering<std::pair<int, Fraction>> numbering;
  const auto number = [&](int pitch, Fraction length) { return numbering({pitch, with_lengths ? length : 0}); };
  const Staves a = notes_of(prediction, number), b = notes_of(truth, number);
  const auto cost = [&](Step step) {
    return step.a < 0 ? count_of(b[step.b]) : step.b < 0 ? count_of(a[step.a]) : levenshtein(a[step.a], b[step.b]);
  };
  ErrorCount count;
  for (const Step step : align(count_of(a), count_of(b), cost)) count.edits += cost(step);
  for (const std::vector<int>& staff : b) count.size += count_of(staff);
  count.edits = std::min(count.edits, count.size);
  return count;
}

// The **kern of a score without its comments, as numbered characters, tokens and lines.
std::array<std::vector<int>, 3> kern_units(const Score& score, Numbering<std::string>& words,
                                           Numbering<char32_t>& letters) {
  if (score.bars.empty()) return {};
  std::vector<int> characters, tokens, lines;
  const std::string text = write_score(score, Format::kern);
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('!')) continue;
    lines.push_back(words(std::string(line)));
    for (const char32_t character : characters_of(line) + U'\n') characters.push_back(letters(character));
    for (const std::string_view field : split(line, '\t')) {
      for (const std::string_view token : split(field, ' ')) tokens.push_back(words(std::string(token)));
    }
  }
  return {characters, tokens, lines};
}

}  // namespace

Errors& Errors::operator+=(const Errors& other) {
  measured &= other.measured;
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += other.counts[i];
  for (std::size_t i = 0; i < by_kind.size(); ++i) by_kind[i] += other.by_kind[i];
  return *this;
}

Errors compare(const Score& truth, const Score& prediction, Metrics wanted) {
  Errors errors{wanted, {}, {}};
  const auto wants = [&](Metric metric) { return wanted[static_cast<std::size_t>(metric)]; };
  const auto count = [&](Metric metric) -> ErrorCount& { return errors.counts[static_cast<std::size_t>(metric)]; };
  if (wants(Metric::omr_ned)) {
    errors.by_kind = omr_ned(notation_of(truth), notation_of(prediction));
    for (const ErrorCount& kind : errors.by_kind) count(Metric::omr_ned) += kind;
  }
  for (const Metric metric : {Metric::note, Metric::pitch}) {
    if (wants(metric)) count(metric) = note_errors(truth, prediction, metric == Metric::note);
  }
  if (constexpr std::array kTextual = {Metric::cer, Metric::ser, Metric::ler}; std::ranges::any_of(kTextual, wants)) {
    Numbering<std::string> words;
    Numbering<char32_t> letters;
    const auto a = kern_units(prediction, words, letters), b = kern_units(truth, words, letters);
    for (std::size_t i = 0; i < kTextual.size(); ++i) {
      if (wants(kTextual[i])) count(kTextual[i]) = {levenshtein(a[i], b[i]), count_of(b[i])};
    }
  }
  if (wants(Metric::tedn)) {
    const auto xml = [](const Score& score) { return score.bars.empty() ? "" : write_score(score, Format::musicxml); };
    const std::optional<ErrorCount> result = tedn(xml(truth), xml(prediction));
    count(Metric::tedn) = result.value_or(ErrorCount());
    errors.measured[static_cast<std::size_t>(Metric::tedn)] = result.has_value();
  }
  return errors;
}

}  // namespace primavista
