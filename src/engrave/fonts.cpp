#include "engrave/fonts.h"

#include <ft2build.h>

#include <memory>
#include <regex>

#include "base/text.h"
#include "synth/smufl.h"
#include FT_FREETYPE_H
#include FT_OUTLINE_H

namespace primavista {
namespace {

// The parts of SMuFL that common notation uses.
constexpr std::array<std::pair<char32_t, char32_t>, 12> kMusicRanges = {{
    {0xE000, 0xE004},
    {0xE040, 0xE0A9},
    {0xE0D7, 0xE0DE},
    {0xE100, 0xE104},
    {0xE1E7, 0xE1E7},
    {0xE220, 0xE26B},
    {0xE4A0, 0xE53F},
    {0xE560, 0xE56F},
    {0xE610, 0xE655},
    {0xE880, 0xE88A},
    {0xEAA0, 0xEAB0},
    {0xED10, 0xED15},
}};

struct Flattener {
  Outline outline;
  float em = 1;

  Point point(const FT_Vector* v) const { return {static_cast<float>(v->x) / em, static_cast<float>(-v->y) / em}; }

  void cubic(Point b, Point c, Point d) {
    const Point a = outline.back().back();
    const int steps = std::clamp(nearest(((b - a).length() + (c - b).length() + (d - c).length()) * 30), 2, 8);
    for (int i = 1; i <= steps; ++i)
      outline.back().push_back(bezier({a, b, c, d}, static_cast<float>(i) / static_cast<float>(steps)));
  }
};

Outline flatten(FT_Face face) {
  FT_Outline_Funcs steps = {};
  steps.move_to = [](const FT_Vector* to, void* user) {
    auto& f = *static_cast<Flattener*>(user);
    f.outline.push_back({f.point(to)});
    return 0;
  };
  steps.line_to = [](const FT_Vector* to, void* user) {
    auto& f = *static_cast<Flattener*>(user);
    f.outline.back().push_back(f.point(to));
    return 0;
  };
  steps.conic_to = [](const FT_Vector* control, const FT_Vector* to, void* user) {
    auto& f = *static_cast<Flattener*>(user);
    const Point pull = f.point(control) * (2.F / 3);
    f.cubic(pull + f.outline.back().back() * (1.F / 3), pull + f.point(to) * (1.F / 3), f.point(to));
    return 0;
  };
  steps.cubic_to = [](const FT_Vector* first, const FT_Vector* second, const FT_Vector* to, void* user) {
    auto& f = *static_cast<Flattener*>(user);
    f.cubic(f.point(first), f.point(second), f.point(to));
    return 0;
  };
  Flattener flattener{{}, static_cast<float>(face->units_per_EM)};
  FT_Outline_Decompose(&face->glyph->outline, &steps, &flattener);
  for (Contour& contour : flattener.outline) contour.pop_back();  // It repeats the first point.
  wind(flattener.outline);
  return std::move(flattener.outline);
}

void add_glyphs(Typeface& typeface, FT_Face face, char32_t first, char32_t last) {
  for (char32_t code = first; code <= last; ++code) {
    if (FT_Get_Char_Index(face, code) == 0 || FT_Load_Char(face, code, FT_LOAD_NO_SCALE) != 0) continue;
    Glyph glyph{code, static_cast<float>(face->glyph->advance.x) / static_cast<float>(face->units_per_EM),
                flatten(face)};
    if (!glyph.outline.empty() || code == ' ') typeface.glyphs.push_back(std::move(glyph));
  }
}

// Some fonts put music symbols where the letters belong. True short letters stand on the baseline, about equally tall.
bool has_letters(const Typeface& typeface) {
  const Glyph* x = typeface.find('x');
  return x && typeface.find('5') && std::ranges::all_of(std::string_view("acemnorsuvwz"), [&](char letter) {
           const Glyph* glyph = typeface.find(letter);
           return glyph && std::abs(box_of(glyph->outline).high.y) < 0.12F &&
                  std::abs(box_of(glyph->outline).low.y - box_of(x->outline).low.y) < 0.15F;
         });
}

}  // namespace

std::vector<Typeface> load_typefaces(const std::vector<std::filesystem::path>& files) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType did not start.");
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);
  const std::regex handwritten("petaluma|jazz|broadway|ash", std::regex::icase),
      inline_music("text", std::regex::icase);
  std::vector<Typeface> typefaces;
  for (const std::filesystem::path& file : files) {
    FT_Face face = nullptr;
    if (FT_New_Face(library, file.c_str(), 0, &face) != 0)
      throw Error(concat("Cannot read the font ", file.string(), "."));
    const std::string name = file.stem().string();
    Typeface typeface{name,
                      FT_Get_Char_Index(face, smufl::kBlackHead) != 0 && !std::regex_search(name, inline_music),
                      (face->style_flags & FT_STYLE_FLAG_ITALIC) != 0,
                      std::regex_search(name, handwritten),
                      false,
                      {}};
    if (typeface.music) {
      for (const auto& [first, last] : kMusicRanges) add_glyphs(typeface, face, first, last);
    } else {
      add_glyphs(typeface, face, ' ', '~');
    }
    if (typeface.music || has_letters(typeface)) typefaces.push_back(std::move(typeface));
  }
  if (std::ranges::none_of(typefaces, &Typeface::music)) throw Error("None of the fonts is a SMuFL music font.");
  return typefaces;
}

}  // namespace primavista
