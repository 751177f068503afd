#include "engrave/ink_masks.h"

#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/text.h"
#include "primavista/error.h"
#include "primavista/image.h"
#include "synth/inked.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using namespace smufl;

constexpr int kMostOfOneSign = 40;

struct Mask {
  std::string_view kind;
  Point corner;
  Image ink;
  std::vector<int> links;

  Point centre() const { return corner + Point{static_cast<float>(ink.width), static_cast<float>(ink.height)} * 0.5F; }
  bool at(int x, int y) const { return x >= 0 && y >= 0 && x < ink.width && y < ink.height && ink.at(x, y) != 0; }

  // The middle of the ink in the row, or the column, that is nearest to a point.
  Point middle_near(Point point, bool row) const {
    const int line = std::clamp(nearest(row ? point.y - corner.y : point.x - corner.x), 1,
                                std::max(1, (row ? ink.height : ink.width) - 2));
    Box box;
    for (int i = 0; i < (row ? ink.width : ink.height); ++i) {
      const int x = row ? i : line, y = row ? line : i;
      if (at(x, y)) box.add(corner + Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
    }
    return box.empty() ? centre() : box.centre();
  }
};

Mask mask_of(const pugi::xml_node& node) {
  constexpr int kLargest = 8000;
  const auto number = [&](const char* name) { return std::clamp(node.child(name).text().as_int(), 0, kLargest); };
  Mask mask{node.child_value("ClassName"),
            {static_cast<float>(number("Left")), static_cast<float>(number("Top"))},
            Image(number("Width"), number("Height")),
            {}};
  int filled = 0;
  for (const std::string_view run : split(node.child_value("Mask"), ' ')) {
    const int length =
        std::clamp(leading_int(run.substr(run.find(':') + 1)).value_or(0), 0, count_of(mask.ink.values) - filled);
    std::fill_n(mask.ink.values.begin() + filled, length, run.starts_with('1'));
    filled += length;
  }
  for (const std::string_view id : split(node.child_value("Outlinks"), ' '))
    mask.links.push_back(leading_int(id).value_or(-1));
  return mask;
}

// Follows the pixels' edges with the ink on the right, and keeps the mean of every few corners.
Outline outline_of(const Mask& mask) {
  constexpr int kCornersPerPoint = 5;
  using Corner = std::pair<int, int>;
  std::multimap<Corner, Corner> edges;
  for (int y = 0; y < mask.ink.height; ++y) {
    for (int x = 0; x < mask.ink.width; ++x) {
      if (!mask.at(x, y)) continue;
      if (!mask.at(x, y - 1)) edges.insert({{x, y}, {x + 1, y}});
      if (!mask.at(x + 1, y)) edges.insert({{x + 1, y}, {x + 1, y + 1}});
      if (!mask.at(x, y + 1)) edges.insert({{x + 1, y + 1}, {x, y + 1}});
      if (!mask.at(x - 1, y)) edges.insert({{x, y + 1}, {x, y}});
    }
  }
  Outline outline;
  while (!edges.empty()) {
    Contour corners, contour;
    for (auto edge = edges.begin(); edge != edges.end();) {
      const Corner to = edges.extract(edge).mapped();
      corners.push_back(mask.corner + Point{static_cast<float>(to.first), static_cast<float>(to.second)});
      edge = edges.find(to);
    }
    for (std::size_t i = 0; i + 1 < corners.size(); i += kCornersPerPoint)
      contour.push_back((corners[i] + corners[i + 1]) * 0.5F);
    if (contour.size() > 2) outline.push_back(std::move(contour));
  }
  return outline;
}

class Page {
 public:
  Page(const pugi::xml_node& nodes, Typeface& writer) : writer_(writer) {
    for (const pugi::xml_node& node : nodes.children("Node")) masks_[node.child("Id").text().as_int()] = mask_of(node);
    for (const auto& [id, staff] : masks_) {
      const std::vector<float> lines = lines_of(staff, staff.centre().x);
      if (!lines.empty()) space_ = (lines[4] - lines[0]) / 4;
    }
  }

  void cut_signs() {
    static const std::map<std::string_view, char32_t> kCentred = {
        {"restQuarter", kQuarterRest},   {"rest8th", kEighthRest},       {"rest16th", kEighthRest + 1},
        {"noteheadWhole", kWholeHead},   {"timeSigCommon", kCommonTime}, {"ornamentTrill", kTrill},
        {"fermataAbove", kFermata},      {"repeat1Bar", kBarRepeat},     {"articulationStaccato", kStaccato},
        {"articulationTenuto", kTenuto}, {"dynamicLetterP", kPiano},     {"dynamicLetterM", kPiano + 1},
        {"dynamicLetterF", kPiano + 2},  {"dynamicLetterS", kPiano + 4}, {"otherText", kScribble},
        {"tempoText", kScribble}};
    for (const auto& [id, mask] : masks_) {
      if (kCentred.contains(mask.kind)) add(kCentred.at(mask.kind), {&mask}, mask.centre());
      if (mask.kind.starts_with("numeral")) add(kMeterZero + mask.kind.back() - '0', {&mask}, mask.centre());
      if (mask.kind.ends_with("Clef")) cut_clef(mask);
      if (mask.kind == "noteheadFull" || mask.kind == "noteheadHalf") cut_note(mask);
    }
  }

 private:
  std::vector<const Mask*> linked(const Mask& mask, std::string_view kind) const {
    std::vector<const Mask*> found;
    for (const int id : mask.links) {
      const auto other = masks_.find(id);
      if (other != masks_.end() &&
          (other->second.kind == kind || (kind != "staff" && other->second.kind.starts_with(kind))))
        found.push_back(&other->second);
    }
    return found;
  }

  // Five heights, top first, or none.
  std::vector<float> lines_of(const Mask& staff, float x) const {
    std::vector<float> lines;
    for (const Mask* line : linked(staff, "staffLine")) lines.push_back(line->middle_near({x, 0}, false).y);
    std::ranges::sort(lines);
    return staff.kind == "staff" && lines.size() == 5 ? lines : std::vector<float>();
  }

  std::vector<float> lines_under(const Mask& mask) const {
    const std::vector<const Mask*> staves = linked(mask, "staff");
    return staves.empty() ? std::vector<float>() : lines_of(*staves[0], mask.centre().x);
  }

  void add(char32_t code, const std::vector<const Mask*>& masks, Point origin, float advance = 0) {
    if (space_ <= 0 || std::ranges::count(writer_.glyphs, code, &Glyph::code) >= kMostOfOneSign) return;
    Outline outline;
    for (const Mask* mask : masks) std::ranges::move(outline_of(*mask), std::back_inserter(outline));
    const auto ems = [&](float pixels) { return std::round(64 * pixels / space_) / 256; };
    move_points(outline, [&](Point p) { return Point{ems(p.x - origin.x), ems(p.y - origin.y)}; });
    if (!outline.empty()) writer_.glyphs.push_back({code, ems(advance), std::move(outline)});
  }

  void cut_clef(const Mask& clef) {
    const std::vector<float> lines = lines_under(clef);
    if (lines.empty()) return;
    const char kind = clef.kind[0];
    const float y = kind == 'g' ? lines[3]
                    : kind == 'f'
                        ? lines[1]
                        : std::ranges::min(lines, {}, [&](float line) { return std::abs(line - clef.centre().y); });
    add(kind == 'g' ? kGClef : kind == 'f' ? kFClef : kCClef, {&clef}, {clef.centre().x, y});
  }

  void cut_note(const Mask& head) {
    const Point centre = head.centre();
    for (const Mask* sign : linked(head, "accidental")) {
      const char32_t code = sign->kind == "accidentalFlat"      ? kFlat
                            : sign->kind == "accidentalNatural" ? kNatural
                            : sign->kind == "accidentalSharp"   ? kSharp
                                                                : 0;
      if (code != 0) add(code, {sign}, {sign->centre().x, centre.y});
    }
    const std::vector<const Mask*> stems = linked(head, "stem"), flags = linked(head, "flag");
    if (stems.size() != 1) return;
    const bool down = stems[0]->centre().y > centre.y;
    if (!flags.empty() && flagged_.insert(stems[0]).second)
      add(kFirstFlag + 2 * (count_of(flags) - 1) + down, flags, stems[0]->middle_near({0, down ? 1e6F : 0}, true));

    // A head keeps how far it strays from its line or space.
    const std::vector<float> lines = lines_under(head);
    const bool on_line = !linked(head, "staffLine").empty();
    if (lines.empty() || (!on_line && linked(head, "staffSpace").empty())) return;
    const float half = on_line ? 0 : 0.5F,
                y = lines[0] + space_ * (std::round((centre.y - lines[0]) / space_ - half) + half);
    if (std::abs(y - centre.y) > 0.33F * space_) return;
    add(inked_head(head.kind == "noteheadHalf", down, on_line), {&head}, {centre.x, y},
        stems[0]->middle_near(centre, true).x - centre.x);
  }

  Typeface& writer_;
  std::map<int, Mask> masks_;
  std::set<const Mask*> flagged_;
  float space_ = 0;
};

}  // namespace

std::vector<Typeface> load_inked_writers(const std::vector<std::filesystem::path>& files) {
  std::map<std::string, Typeface> by_name;
  for (const std::filesystem::path& file : files) {
    pugi::xml_document document;
    if (!document.load_file(file.c_str())) throw Error(concat("Cannot read ", file.string(), " as XML."));
    const std::string name = file.stem().string();
    if (const pugi::xml_node nodes = document.child("Nodes"))
      Page(nodes, by_name[name.substr(0, name.find("_N-"))]).cut_signs();
  }
  std::vector<Typeface> writers;
  for (auto& [name, writer] : by_name) {
    writer.name = name;
    writer.handwritten = true;
    std::ranges::stable_sort(writer.glyphs, {}, &Glyph::code);
    if (writer.is_inked()) writers.push_back(std::move(writer));
  }
  return writers;
}

}  // namespace primavista
