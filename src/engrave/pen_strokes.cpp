#include "engrave/pen_strokes.h"

#include <map>

#include "base/files.h"
#include "base/text.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

Contour parse_stroke(std::string_view line) {
  Contour stroke;
  for (const std::string_view pair : split(trim(line), ';')) {
    const Point point = {static_cast<float>(leading_int(pair).value_or(0)),
                         static_cast<float>(leading_int(pair.substr(pair.find(',') + 1)).value_or(0))};
    if (stroke.empty() || (point - stroke.back()).length() > 1.5F) stroke.push_back(point);
  }
  return stroke;
}

void add_glyph(Typeface& writer, char32_t code, Outline strokes) {
  const Point size = box_of(strokes).size();
  if (strokes.empty() || size.y < 4 || size.x < 2 || size.x > 2.5F * size.y) return;
  fit(strokes, {}, size * (0.7F / size.y));
  writer.glyphs.push_back({code, 0, std::move(strokes)});
}

// A meter such as "3-4-Time" gives two digits.
void add_digits(Typeface& writer, std::string_view name, const Outline& strokes) {
  const std::vector<std::string_view> numbers = split(name, '-');
  const Box whole = box_of(strokes);
  std::array<Outline, 2> digits;
  for (const Contour& stroke : strokes) digits[box_of({stroke}).centre().y > whole.centre().y].push_back(stroke);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (numbers[i].size() == 1 && box_of(digits[i]).size().y < 0.6F * whole.size().y)
      add_glyph(writer, smufl::kMeterZero + numbers[i][0] - '0', digits[i]);
  }
}

}  // namespace

std::vector<Typeface> load_writers(const std::vector<std::filesystem::path>& files) {
  using namespace smufl;
  const std::map<std::string_view, char32_t> codes = {{"G-Clef", kGClef},
                                                      {"F-Clef", kFClef},
                                                      {"C-Clef", kCClef},
                                                      {"Flat", kFlat},
                                                      {"Natural", kNatural},
                                                      {"Sharp", kSharp},
                                                      {"Double-Sharp", kDoubleSharp},
                                                      {"Common-Time", kCommonTime},
                                                      {"Cut-Time", kCutTime},
                                                      {"Quarter-Rest", kQuarterRest},
                                                      {"Eighth-Rest", kEighthRest},
                                                      {"Sixteenth-Rest", kEighthRest + 1},
                                                      {"Thirty-Two-Rest", kEighthRest + 2},
                                                      {"Sixty-Four-Rest", kEighthRest + 3}};
  std::map<std::filesystem::path, Typeface> by_folder;
  for (const std::filesystem::path& file : files) {
    const std::string text = read_file(file);
    const std::vector<std::string_view> lines = split(text, '\n');
    if (lines.size() < 2) continue;
    const std::string_view name = trim(lines[0]);
    const bool meter = name.ends_with("-Time") && split(name, '-').size() == 3;
    if (!meter && !codes.contains(name)) continue;
    Outline strokes;
    std::transform(lines.begin() + 1, lines.end(), std::back_inserter(strokes), parse_stroke);
    std::erase_if(strokes, [](const Contour& stroke) { return stroke.empty(); });
    Typeface& writer = by_folder[file.parent_path()];
    meter ? add_digits(writer, name, strokes) : add_glyph(writer, codes.at(name), strokes);
  }
  std::vector<Typeface> writers;
  for (auto& [folder, writer] : by_folder) {
    writer.name = folder.filename().string();
    writer.pen_strokes = true;
    std::ranges::stable_sort(writer.glyphs, {}, &Glyph::code);
    writers.push_back(std::move(writer));
  }
  return writers;
}

}  // namespace primavista
