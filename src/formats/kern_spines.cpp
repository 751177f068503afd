#include "formats/kern_spines.h"

#include "base/numbers.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace primavista {

Spines::Spines(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with('*') && contains(line, "**kern"))
      staff_count_ += static_cast<int>(std::ranges::count(split(line, '\t'), "**kern", trim));
    check_staff_count(staff_count_);
  }
  unopened_ = staff_count_;
}

Spine Spines::open(std::string_view type, std::set<std::string>& left_out) {
  using enum Spine::Type;
  Spine spine{type == "**kern"                        ? kern
              : type == "**dynam"                     ? dynamics
              : type == "**text" || type == "**silbe" ? lyrics
              : type == "**mxhm"                      ? chords
                                                      : other};
  if (spine.type == other) left_out.insert(plain_text(type));
  unopened_ -= spine.type == kern;
  spine.staff = std::min(unopened_, staff_count_ - 1);
  if (spine.type == lyrics) spine.verse = ++verses_[spine.staff];
  if (spine.verse > kMostVerses) throw Error(concat("There are more than ", kMostVerses, " verses."));
  return spine;
}

void Spines::follow(const Fields& fields, std::set<std::string>& left_out) {
  live.resize(fields.size());
  std::vector<Spine> next;
  std::vector<std::size_t> exchanged;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view field = fields[i];
    if (field == "*-") continue;
    if (field == "*v" && i > 0 && fields[i - 1] == "*v") {
      next.back().is_new = next.back().is_new || next.back().busy_until != live[i].busy_until;
      next.back().busy_until = std::max(next.back().busy_until, live[i].busy_until);
      continue;
    }
    if (field == "*v" && (i + 1 == fields.size() || fields[i + 1] != "*v"))
      throw Error("A *v has no neighbour to join.");
    if (field == "*x") exchanged.push_back(next.size());
    next.push_back(field.starts_with("**") ? open(field, left_out) : live[i]);
    if (field == "*x") next.back().is_new = true;
    if (field == "*+") next.emplace_back();
    if (field == "*^") {
      next.push_back(live[i]);
      next.back().open_beams = {};
      next.back().is_new = true;
    }
  }
  if (exchanged.size() % 2 != 0) throw Error("A *x has no spine to change places with.");
  for (std::size_t i = 0; i < exchanged.size(); i += 2) std::swap(next[exchanged[i]], next[exchanged[i + 1]]);
  if (count_of(next) > kMostSpines) throw Error(concat("There are more than ", kMostSpines, " spines."));
  live = std::move(next);
}

}  // namespace primavista
