#include "engrave/fonts.h"

#include <ft2build.h>

#include <functional>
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

// Drops the points that lie within `tolerance` of the line between those that stay.
void simplify(Contour& contour, float tolerance) {
  Contour kept;
  const int count = count_of(contour);
  const auto is_straight = [&](int from, int to) {
    const Point chord = contour[to % count] - contour[from], normal = chord.normal();
    return std::all_of(contour.begin() + from + 1, contour.begin() + to, [&](Point point) {
      const Point arm = point - contour[from];
      return std::abs(arm.x * normal.x + arm.y * normal.y) < tolerance && arm.length() <= chord.length();
    });
  };
  for (int from = 0, to = 1; from < count; from = to++) {
    kept.push_back(contour[from]);
    while (to < count && is_straight(from, to + 1)) ++to;
  }
  contour = std::move(kept);
}

// Makes a typeface quick to draw, and small when it is compressed.
void compact(Typeface& typeface, float scale, float step) {
  std::ranges::sort(typeface.glyphs, {}, &Glyph::code);
  for (Glyph& glyph : typeface.glyphs) {
    glyph.advance *= scale;
    move_points(glyph.outline, [&](Point p) { return p * scale; });
    for (Contour& contour : glyph.outline) simplify(contour, step);
    move_points(glyph.outline, [&](Point p) { return Point{std::round(p.x / step), std::round(p.y / step)} * step; });
  }
}

// Calls visit(face, typeface) for each file, with a typeface that has only its name and style.
void for_each_face(const std::vector<std::filesystem::path>& files,
                   const std::function<void(FT_Face, Typeface)>& visit) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType did not start.");
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);
  for (const std::filesystem::path& file : files) {
    FT_Face face = nullptr;
    if (FT_New_Face(library, file.c_str(), 0, &face) != 0)
      throw Error(concat("Cannot read the font ", file.string(), "."));
    Typeface typeface;
    typeface.name = file.stem().string();
    typeface.italic = (face->style_flags & FT_STYLE_FLAG_ITALIC) != 0;
    typeface.handwritten = file.parent_path().filename() == "hand";
    visit(face, std::move(typeface));
  }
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
  const std::regex handwritten("petaluma|jazz|broadway|ash", std::regex::icase),
      inline_music("text", std::regex::icase);
  std::vector<Typeface> typefaces;
  for_each_face(files, [&](FT_Face face, Typeface typeface) {
    typeface.music = FT_Get_Char_Index(face, smufl::kBlackHead) != 0 && !std::regex_search(typeface.name, inline_music);
    typeface.handwritten = typeface.handwritten || std::regex_search(typeface.name, handwritten);
    if (typeface.music) {
      for (const auto& [first, last] : kMusicRanges) add_glyphs(typeface, face, first, last);
    } else {
      add_glyphs(typeface, face, ' ', '~');
    }
    compact(typeface, 1, typeface.music ? 1.F / 1024 : 1.F / 256);
    if (typeface.music || has_letters(typeface)) typefaces.push_back(std::move(typeface));
  });
  if (std::ranges::none_of(typefaces, &Typeface::music)) throw Error("None of the fonts is a SMuFL music font.");
  return typefaces;
}

std::vector<Typeface> load_glyphs(const std::vector<std::filesystem::path>& files, std::u32string_view codes) {
  const std::regex italic("[Ii]talic|Ita?$|it[0-9]|cmun.i");
  std::vector<Typeface> typefaces;
  for_each_face(files, [&](FT_Face face, Typeface typeface) {
    Typeface measure;
    add_glyphs(measure, face, 'H', 'H');
    for (const char32_t code : codes) add_glyphs(typeface, face, code, code);
    typeface.italic = typeface.italic || std::regex_search(typeface.name, italic);
    typeface.music = codes.find(smufl::kBlackHead) != std::u32string_view::npos;
    if (typeface.glyphs.empty() || (!typeface.music && measure.glyphs.empty())) return;
    compact(typeface, typeface.music ? 1 : -1 / box_of(measure.glyphs[0].outline).low.y,
            typeface.music ? 1.F / 256 : 1.F / 128);
    typefaces.push_back(std::move(typeface));
  });
  return typefaces;
}

}  // namespace primavista
