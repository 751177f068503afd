#include "engrave/recorder.h"

#include <glyph.h>
#include <object.h>
#include <resources.h>

namespace primavista {

using Role = Shape::Role;

void Recorder::StartGraphic(vrv::Object* object, const std::string&, const std::string&, vrv::GraphicID, bool) {
  if (object->Is(vrv::SYSTEM)) {
    systems_.emplace_back();
    turned_trace_ = -1;
  } else if (!trace()) {
    open_.push_back(-1);
    return;
  } else if (!object->GetParent() && (object->Is(vrv::SYL) || !object->IsLayerElement())) {
    object = trace()->object;  // A temporary, such as a syllable's hyphen on the next system.
  }
  open_.push_back(count_of(systems_.back()));
  systems_.back().push_back({object, {}, {}});
}

Trace* Recorder::trace() { return open_.empty() || open_.back() < 0 ? nullptr : &systems_.back()[open_.back()]; }

void Recorder::add(const Trace::Stroke& stroke) {
  if (trace()) trace()->strokes.push_back(stroke);
}

// Only an arpeggio is turned: a quarter turn anticlockwise.
void Recorder::RotateGraphic(const vrv::Point& origin, double) {
  turned_trace_ = open_.back();
  turned_about_ = at(origin);
}

void Recorder::DrawLine(int x1, int y1, int x2, int y2) {
  if (!trace()) return;
  const vrv::Object* owner = trace()->object;
  const Role role = ledgers_                               ? Role::ledger
                    : m_penStack.top().GetDashLength() > 0 ? Role::dashes
                    : owner->Is(vrv::STEM) && x1 == x2     ? Role::stem
                    : owner->Is(vrv::BARLINE)              ? Role::barline
                                                           : Role::line;
  add({role, pen_width(), {at(x1, y1), at(x2, y2)}});
}

void Recorder::DrawPolyline(int n, vrv::Point* points, bool close) {
  for (int i = 0; i < (close ? n : n - 1); ++i)
    add({Role::line, pen_width(), {at(points[i]), at(points[(i + 1) % n])}});
}

void Recorder::DrawPolygon(int n, vrv::Point* points) {
  if (n == 4) add({Role::beam, 0, {at(points[0]), at(points[1]), at(points[2]), at(points[3])}});
}

void Recorder::DrawRectangle(int x, int y, int width, int height) {
  const Point corner = at(x, y), size = at(width, height);
  if (std::abs(size.x) > std::abs(size.y)) {
    add({Role::line, std::abs(size.y), {corner + Point{0, size.y / 2}, corner + Point{size.x, size.y / 2}}});
  } else if (trace()) {
    add({trace()->object->Is(vrv::STEM) ? Role::stem : Role::line,
         std::abs(size.x),
         {corner + Point{size.x / 2, 0}, corner + Point{size.x / 2, size.y}}});
  }
}

void Recorder::DrawCircle(int x, int y, int radius) { add({Role::dot, at(2 * radius, 0).x, {at(x, y)}}); }

void Recorder::DrawCubicBezierPathFilled(vrv::Point* upper, vrv::Point* lower) {
  Trace::Stroke stroke{Role::curve, 0.75F * (at(upper[1]) - at(lower[1])).length() + pen_width()};
  for (int i = 0; i < 4; ++i) stroke.points[i] = (at(upper[i]) + at(lower[i])) * 0.5F;
  add(stroke);
}

void Recorder::DrawMusicText(const std::u32string& text, int x, int y, bool) {
  const float em = at(GetFont()->GetPointSize(), 0).x;
  Point origin = at(x, y);
  for (const char32_t code : text) {
    const vrv::Glyph* glyph = GetResources()->GetGlyph(code);
    if (!glyph) continue;
    int left = 0, bottom = 0, width = 0, height = 0;
    glyph->GetBoundingBox(left, bottom, width, height);
    const auto scaled = [&](int right, int up) {
      return Point{static_cast<float>(right), static_cast<float>(-up)} *
             (em / static_cast<float>(glyph->GetUnitsPerEm()));
    };
    Box box;
    for (Point corner : {origin + scaled(left, bottom), origin + scaled(left + width, bottom + height)}) {
      const Point arm = corner - turned_about_;
      box.add(!open_.empty() && open_.back() == turned_trace_ ? turned_about_ + Point{arm.y, -arm.x} : corner);
    }
    add({Role::glyph, em, {origin, box.low, box.high}, code});
    origin = origin + scaled(glyph->GetHorizAdvX() > 0 ? glyph->GetHorizAdvX() : width, 0);
  }
}

void Recorder::StartText(int x, int y, vrv::data_HORIZONTALALIGNMENT alignment) {
  text_.origin = at(x, y);
  text_.anchor = alignment == vrv::HORIZONTALALIGNMENT_right    ? 1.F
                 : alignment == vrv::HORIZONTALALIGNMENT_center ? 0.5F
                                                                : 0.F;
}

void Recorder::DrawText(const std::string& text, const std::u32string&, int, int, int, int) {
  text_.text = text;
  std::erase_if(text_.text, [](char c) { return c < ' ' || c > '~'; });
  if (!trace() || text_.text.empty()) return;
  if (GetFont()->GetPointSize() > 0) text_.size = at(GetFont()->GetPointSize(), 0).x;
  text_.kind = trace()->object->Is(vrv::DIR) ? Words::Kind::italic : Words::Kind::upright;
  trace()->words.push_back(text_);
  text_.origin.x += 0.5F * text_.size * static_cast<float>(text_.text.size());
}

}  // namespace primavista
