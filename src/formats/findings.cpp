#include "formats/findings.h"

#include "base/text.h"

namespace primavista {
namespace {

constexpr std::size_t kMostFindings = 1000;

}  // namespace

std::string Position::text() const {
  return line == 0 ? "" : concat("line ", line, bar.empty() ? "" : ", bar ", bar, ": ");
}

Measured::Measured(const Bar& bar, Position where)
    : position(std::move(where)),
      length(bar.length),
      meter(bar.meter),
      starts_section(bar.repeat_start || bar.ending != 0),
      ends_section(bar.repeat_end || bar.barline != Barline::single) {}

std::vector<Measured> measured(std::span<const Bar> bars, std::span<const Position> positions) {
  std::vector<Measured> all;
  for (std::size_t i = 0; i < std::min(bars.size(), positions.size()); ++i) all.emplace_back(bars[i], positions[i]);
  return all;
}

void Findings::add(const Position& position, std::string_view cause) {
  if (found_.size() < kMostFindings) found_.emplace(position.line, position.text().append(cause));
}

void Findings::check_bars(std::span<const Measured> bars) {
  const auto opens = [&](std::size_t i) {
    return i == 0 || i == bars.size() || bars[i].starts_section || bars[i - 1].ends_section;
  };
  std::set<Fraction> openings, closings;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    if (opens(i)) openings.insert(bars[i].length);
    if (opens(i + 1)) closings.insert(bars[i].length);
  }
  std::optional<Meter> meter;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Measured& bar = bars[i];
    if (bar.meter) meter = bar.meter;
    if (!meter || bar.length == meter->length()) continue;
    const Fraction missing = meter->length() - bar.length, beats = bar.length * meter->unit;
    const bool paired = (opens(i) && closings.contains(missing)) || (opens(i + 1) && openings.contains(missing));
    if (missing > 0 && (i == 0 || i + 1 == bars.size() || paired)) continue;
    add(bar.position, concat("The bar is too ", missing > 0 ? "short" : "long", ": ", beats.value(), " of ",
                             meter->beats, " beats."));
  }
}

std::vector<std::string> Findings::messages() const {
  std::vector<std::string> messages;
  messages.reserve(found_.size() + 1);
  for (const auto& [line, message] : found_) messages.push_back(message);
  if (found_.size() == kMostFindings)
    messages.push_back(concat("Only the first ", kMostFindings, " faults are listed."));
  return messages;
}

}  // namespace primavista
