#include <nlohmann/json.hpp>

#include "base/text.h"
#include "layout/frames.h"
#include "primavista/review.h"
#include "score/bar_numbers.h"
#include "score/walk.h"

namespace primavista {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
std::string text_of(Fraction time) { return concat(time.numerator(), '/', time.denominator()); }
double chance_of(double confidence) { return std::round(confidence * 10000) / 10000; }

template <class Enum>
const char* name_of(Enum value, std::initializer_list<const char*> names) {
  return std::data(names)[std::min(static_cast<std::size_t>(value), names.size() - 1)];
}

Json box_of(const Region& box) {
  if (box.page < 0) return nullptr;
  return {nearest(box.left), nearest(box.top), nearest(box.right), nearest(box.bottom)};
}

Json json_of(const Note& note) {
  return {{"step", std::string(1, "CDEFGAB"[note.pitch.step()])},
          {"alter", note.pitch.alter},
          {"octave", note.pitch.octave()},
          {"midi", note.pitch.midi()},
          {"tied", note.tie_start},
          {"staff_shift", note.staff_shift},
          {"box", box_of(note.region)},
          {"confidence", chance_of(note.confidence)}};
}

Json json_of(const Event& event) {
  Json json = {{"onset", text_of(event.onset)},
               {"duration", text_of(event.length)},
               {"box", box_of(event.region)},
               {"notes", Json::array()}};
  for (const Note& note : event.notes) json["notes"].push_back(json_of(note));
  for (const Syllable& syllable : event.lyrics)
    json["lyrics"].push_back({{"verse", syllable.verse}, {"text", syllable.text}, {"hyphen", syllable.hyphen_after}});
  return json;
}

double confidence_of(const StaffBar& staff) {
  double confidence = 1;
  for (const Voice& voice : staff.voices) {
    for (const Event& event : voice) {
      for (const Note& note : event.notes) confidence *= note.confidence;
    }
  }
  return confidence;
}

Json json_of(const StaffBar& staff) {
  Json json = {{"box", box_of(staff.region)}, {"confidence", chance_of(confidence_of(staff))}};
  for (const auto& [onset, clef] : staff.clefs) {
    json["clefs"].push_back(
        {{"onset", text_of(onset)}, {"sign", std::string(1, clef.sign)}, {"line", clef.line}, {"octave", clef.octave}});
  }
  if (staff.key) json["key"] = *staff.key;
  for (const Direction& direction : staff.directions) {
    if (direction.text.empty()) continue;
    using enum Direction::Kind;
    const char* kind = direction.kind == dynamic ? "dynamic" : direction.kind == chord_symbol ? "chord" : "words";
    json["texts"].push_back({{"onset", text_of(direction.onset)}, {"kind", kind}, {"text", direction.text}});
  }
  Json& voices = json["voices"] = Json::array();
  for (const Voice& voice : staff.voices) {
    voices.push_back(Json::array());
    for (const Event& event : voice) voices.back().push_back(json_of(event));
  }
  return json;
}

Json json_of(const Bar& bar, int number) {
  Json json = {{"number", number},
               {"box", box_of(box_of(bar))},
               {"confidence", chance_of(bar.confidence)},
               {"doubtful", needs_checking(bar)},
               {"misfit", bar.doubtful},
               {"duration", text_of(bar.length)}};
  if (bar.meter) json["meter"] = concat(bar.meter->beats, '/', bar.meter->unit);
  if (bar.repeat_start) json["repeat_start"] = true;
  if (bar.repeat_end) json["repeat_end"] = true;
  if (bar.ending > 0) json["ending"] = bar.ending;
  for (const StaffBar& staff : bar.staves) json["staves"].push_back(json_of(staff));
  return json;
}

Json system_of(std::span<const Bar> bars, int number) {
  Region box;
  double confidence = 1;
  Json staves = Json::array(), contents = Json::array();
  for (const Bar& bar : bars) {
    box = united(box, box_of(bar));
    confidence *= bar.confidence;
    contents.push_back(json_of(bar, number++));
  }
  for (int s = 0; s < count_of(bars[0].staves); ++s) {
    Region staff;
    double notes = 1;
    for (const Bar& bar : bars) {
      staff = united(staff, bar.staves[s].region);
      notes *= confidence_of(bar.staves[s]);
    }
    staves.push_back({{"box", box_of(staff)}, {"confidence", chance_of(notes)}});
  }
  return {{"page", box.page},
          {"box", box_of(box)},
          {"confidence", chance_of(confidence)},
          {"staves", std::move(staves)},
          {"bars", std::move(contents)}};
}

}  // namespace

std::string write_json(const Transcription& transcription) {
  const Score& score = transcription.score;
  const int first_number = first_bar_number(score);
  Json json = {{"schema", "primavista-transcription"},
               {"version", kVersion},
               {"title", score.title},
               {"composer", score.composer},
               {"skipped", transcription.skipped},
               {"warnings", transcription.warnings}};
  for (const char* list : {"pages", "parts", "pieces", "omissions"}) json[list] = Json::array();
  for (const Page& page : transcription.pages)
    json["pages"].push_back(
        {{"name", page.name}, {"width", page.width}, {"height", page.height}, {"turns", page.turns}});
  for (const Part& part : score.parts) json["parts"].push_back({{"name", part.name}, {"staves", part.staves}});
  for (const Piece& piece : transcription.pieces)
    json["pieces"].push_back({{"bar", first_number + piece.bar}, {"title", piece.title}});
  for (const auto& [kind, region] : transcription.omissions) {
    json["omissions"].push_back({{"kind", name_of(kind, {"aside", "tablature", "percussion", "empty", "cut_off"})},
                                 {"page", region.page},
                                 {"box", box_of(region)}});
  }
  // One system at a time: the tree of a whole book would be many times the size of its text.
  std::string text = text_of(json);
  text.back() = ',';
  text += R"("systems":[)";
  for (int first = 0, end = 0; first < count_of(score.bars); first = end) {
    end = first + 1;
    while (end < count_of(score.bars) && !score.bars[end].new_system) ++end;
    text += first == 0 ? "\n" : ",\n";
    text += text_of(system_of(std::span(score.bars).subspan(first, end - first), first_number + first));
  }
  return text += "]}\n";
}

}  // namespace primavista
