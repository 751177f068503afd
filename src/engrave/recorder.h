#pragma once

#include <devicecontext.h>

#include <vector>

#include "synth/engraving.h"

namespace primavista {

// What Verovio drew for one object, in its own page coordinates scaled to staff spaces.
struct Trace {
  struct Stroke {
    Shape::Role role = Shape::Role::line;
    float size = 0;
    std::array<Point, 4> points = {};
    char32_t code = 0;
  };
  vrv::Object* object = nullptr;
  std::vector<Stroke> strokes;
  std::vector<Words> words;
};

// A Verovio device that keeps what is drawn, by system and by owner, in place of painting it.
class Recorder : public vrv::DeviceContext {
 public:
  explicit Recorder(float staff_space) : DeviceContext(vrv::CUSTOM_DEVICE_CONTEXT), scale_(1 / staff_space) {}

  const std::vector<std::vector<Trace>>& systems() const { return systems_; }

  void StartGraphic(vrv::Object* object, const std::string&, const std::string&, vrv::GraphicID, bool) override;
  void EndGraphic(vrv::Object*, vrv::View*) override { open_.pop_back(); }
  void ResumeGraphic(vrv::Object* object, std::string) override { StartGraphic(object, {}, {}, vrv::PRIMARY, false); }
  void EndResumedGraphic(vrv::Object*, vrv::View*) override { open_.pop_back(); }
  void StartTextGraphic(vrv::Object*, const std::string&, const std::string&) override {}
  void EndTextGraphic(vrv::Object*, vrv::View*) override {}
  void StartCustomGraphic(const std::string& name, std::string, std::string) override {
    ledgers_ = name == "ledgerLines";
  }
  void EndCustomGraphic() override { ledgers_ = false; }
  void RotateGraphic(const vrv::Point& origin, double degrees) override;
  bool ApplyOffset() override { return true; }

  void DrawLine(int x1, int y1, int x2, int y2) override;
  void DrawPolyline(int n, vrv::Point* points, bool close) override;
  void DrawPolygon(int n, vrv::Point* points) override;
  void DrawRectangle(int x, int y, int width, int height) override;
  void DrawRoundedRectangle(int x, int y, int width, int height, int) override { DrawRectangle(x, y, width, height); }
  void DrawCircle(int x, int y, int radius) override;
  void DrawEllipse(int x, int y, int width, int height) override {
    DrawCircle(x + width / 2, y + height / 2, width / 2);
  }
  void DrawCubicBezierPath(vrv::Point* curve) override { DrawCubicBezierPathFilled(curve, curve); }
  void DrawCubicBezierPathFilled(vrv::Point* upper, vrv::Point* lower) override;
  void DrawMusicText(const std::u32string& text, int x, int y, bool) override;
  void StartText(int x, int y, vrv::data_HORIZONTALALIGNMENT alignment) override;
  void MoveTextTo(int x, int y, vrv::data_HORIZONTALALIGNMENT alignment) override { StartText(x, y, alignment); }
  void DrawText(const std::string& text, const std::u32string&, int, int, int, int) override;

  // Common notation needs none of these.
  void SetBackground(int, int) override {}
  void SetBackgroundImage(void*, double) override {}
  void SetBackgroundMode(int) override {}
  void SetTextForeground(int) override {}
  void SetTextBackground(int) override {}
  void SetLogicalOrigin(int, int) override {}
  vrv::Point GetLogicalOrigin() override { return {}; }
  void DrawQuadBezierPath(vrv::Point*) override {}
  void DrawBentParallelogramFilled(vrv::Point*, int) override {}
  void DrawEllipticArc(int, int, int, int, double, double) override {}
  void DrawRotatedText(const std::string&, int, int, double) override {}
  void DrawSpline(int, vrv::Point*) override {}
  void DrawGraphicUri(int, int, int, int, const std::string&) override {}
  void DrawSvgShape(int, int, int, int, double, pugi::xml_node) override {}
  void DrawBackgroundImage(int, int) override {}
  void EndText() override {}
  void MoveTextVerticallyTo(int) override {}
  void StartPage() override {}
  void EndPage() override {}

 private:
  Point at(int x, int y) const { return Point{static_cast<float>(x), static_cast<float>(y)} * scale_; }
  Point at(const vrv::Point& point) const { return at(point.x, point.y); }
  float pen_width() const { return static_cast<float>(m_penStack.top().GetWidth()) * scale_; }
  Trace* trace();
  void add(const Trace::Stroke& stroke);

  float scale_;
  std::vector<std::vector<Trace>> systems_;
  std::vector<int> open_;  // Traces of the last system; -1 outside any system.
  bool ledgers_ = false;
  Words text_;
  int turned_trace_ = -1;
  Point turned_about_;
};

}  // namespace primavista
