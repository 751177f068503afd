#include "engrave/labeller.h"

#include <barline.h>
#include <chord.h>
#include <clef.h>
#include <dynam.h>
#include <hairpin.h>
#include <keysig.h>
#include <metersig.h>
#include <multirest.h>
#include <note.h>
#include <staff.h>

#include <bit>
#include <map>

#include "base/text.h"
#include "score/rhythm.h"
#include "score/walk.h"
#include "synth/smufl.h"

namespace primavista {
namespace {

using Role = Shape::Role;

Box box_of(const Trace::Stroke& stroke) {
  if (stroke.role == Role::glyph) return {stroke.points[1], stroke.points[2]};
  Box box;
  box.add(stroke.points[0]);
  box.add(stroke.points[stroke.role == Role::dot ? 0 : 1]);
  return box;
}

Box box_of(const Trace& trace) {
  Box box;
  for (const Trace::Stroke& stroke : trace.strokes) {
    if (trace.object->Is(vrv::BARLINE) && stroke.role == Role::glyph) continue;
    box.add(box_of(stroke).low);
    box.add(box_of(stroke).high);
  }
  return box;
}

bool is_staff_line(const Trace& trace, const Trace::Stroke& stroke) {
  return trace.object->Is(vrv::STAFF) && stroke.role == Role::line;
}

// The outermost beam of a group is drawn first.
float beam_offset(const Trace& trace, const Trace::Stroke& beam) {
  const auto& outer = std::ranges::find(trace.strokes, Role::beam, &Trace::Stroke::role)->points;
  const Point run = outer[1] - outer[0], arm = beam.points[0] - outer[0];
  return run.x == 0 ? 0 : arm.y - arm.x * run.y / run.x;
}

Accidental accidental_of(char32_t code) {
  using enum Accidental;
  constexpr std::array kInSmuflOrder = {flat, natural, sharp, double_sharp, double_flat};
  return smufl::is_accidental(code) ? kInSmuflOrder[code - smufl::kFlat] : none;
}

HeadShape head_shape_of(char32_t code) {
  return code >= 0xE100             ? HeadShape::slash
         : code >= 0xE0D7           ? HeadShape::diamond
         : code >= 0xE0BA           ? HeadShape::triangle
         : code > smufl::kBlackHead ? HeadShape::cross
                                    : HeadShape::oval;
}

BarlineSign barline_sign(vrv::data_BARRENDITION form) {
  switch (form) {
    case vrv::BARRENDITION_dbl: return BarlineSign::double_thin;
    case vrv::BARRENDITION_end: return BarlineSign::final;
    case vrv::BARRENDITION_dashed: return BarlineSign::dashed;
    case vrv::BARRENDITION_rptstart: return BarlineSign::repeat_start;
    case vrv::BARRENDITION_rptend: return BarlineSign::repeat_end;
    case vrv::BARRENDITION_rptboth: return BarlineSign::repeat_both;
    default: return BarlineSign::single;
  }
}

Clef clef_of(const vrv::Clef& clef) {
  const vrv::data_CLEFSHAPE shape = clef.GetShape();
  if (shape == vrv::CLEFSHAPE_perc) return {'X', 3};
  const int octave = !clef.HasDis() ? 0 : clef.GetDisPlace() == vrv::STAFFREL_basic_above ? 1 : -1;
  return {shape == vrv::CLEFSHAPE_F ? 'F' : shape == vrv::CLEFSHAPE_C ? 'C' : 'G', clef.GetLine(), octave};
}

class Labeller {
 public:
  explicit Labeller(const Score& score) : score_(score) {}

  Engraving label(const std::vector<Trace>& traces) {
    find_staves(traces);
    for (const Trace& trace : traces) {
      for (Words words : trace.words) {
        words.origin = words.origin - origin_;
        if (trace.object->Is(vrv::ENDING)) {
          add_sign(words.origin + origin_ + Point{0.5F, -0.7F}, Sign::ending_start)
              .set_number(leading_int(words.text).value_or(0));
        }
        result_.words.push_back(std::move(words));
      }
      for (Trace::Stroke stroke : trace.strokes) {
        if (is_staff_line(trace, stroke)) continue;
        if (stroke.role == Role::beam) stroke.size = beam_offset(trace, stroke);
        for (Point& point : stroke.points) point = point.x == 0 && point.y == 0 ? point : point - origin_;
        result_.shapes.emplace_back(stroke.role, stroke.size, stroke.points, stroke.code);
      }
      if (!box_of(trace).empty()) label_trace(trace);
    }
    return std::move(result_);
  }

 private:
  void find_staves(const std::vector<Trace>& traces) {
    std::map<int, Box> staves;
    for (const Trace& trace : traces) {
      for (const Trace::Stroke& stroke : trace.strokes) {
        if (!is_staff_line(trace, stroke)) continue;
        Box& box = staves[dynamic_cast<vrv::Staff&>(*trace.object).GetN()];
        box.add(stroke.points[0]);
        box.add(stroke.points[1]);
      }
    }
    if (count_of(staves) != score_.staff_count()) throw Error("The engraver left out a staff.");
    const Box top = staves.begin()->second;
    origin_ = {top.low.x, top.centre().y};
    result_.width = top.size().x;
    for (const auto& [number, box] : staves) result_.staves.push_back(box.centre().y - origin_.y);
  }

  Label& add(Family family, int staff, Point point) {
    point = point - origin_;
    const int row = kMiddleRow + nearest(2 * (point.y - result_.staves[staff]));
    Label& label = result_.labels.emplace_back();
    label.spot = {family, static_cast<std::uint8_t>(staff), static_cast<std::int16_t>(row), 2 * point.x};
    return label;
  }

  Label& add_centred(Family family, int staff, float x) {
    return add(family, staff, {x, origin_.y + result_.staves[staff]});
  }
  int nearest_staff(Point point) const { return result_.nearest_staff(point.y - origin_.y); }

  Label& add_sign(Point point, auto sign) {
    Label& label = add(Family::sign, nearest_staff(point), point);
    label.set(Head::sign, sign);
    return label;
  }

  static int printed_staff(vrv::Object* object) {
    return dynamic_cast<vrv::LayerElement&>(*object).GetAncestorStaff(vrv::RESOLVE_CROSS_STAFF)->GetN() - 1;
  }

  void label_trace(const Trace& trace) {
    vrv::Object* object = trace.object;
    const Box box = box_of(trace);
    const Point centre = box.centre();
    const Trace::Stroke& first = trace.strokes.front();
    if (auto* note = dynamic_cast<vrv::Note*>(object)) {
      label_note(*note, first);
    } else if (object->Is(vrv::REST)) {
      label_event(add(Family::rest, printed_staff(object), box_of(first).centre()), object->GetID());
    } else if (object->Is(vrv::MREST)) {
      add(Family::rest, printed_staff(object), box_of(first).centre()).set(Head::value, 1);
      result_.labels.back().set(Head::dots, 0);
    } else if (object->Is(vrv::MRPT)) {
      add_centred(Family::rest, printed_staff(object), box_of(first).centre().x)
          .set(Head::value, RestValue::repeat_bar);
    } else if (const auto* rest = dynamic_cast<vrv::MultiRest*>(object)) {
      add_centred(Family::rest, printed_staff(object), centre.x).set(Head::value, RestValue::many_bars);
      result_.labels.back().set_number(rest->GetNum());
    } else if (object->Is(vrv::ACCID) && object->GetParent() && object->GetParent()->GetID() == last_note_) {
      const Accidental accidental = accidental_of(trace.strokes.back().code);
      result_.labels[last_note_label_].set(Head::accidental, accidental);
      add(Family::accidental, printed_staff(object->GetParent()), {centre.x, first.points[0].y})
          .set(Head::accidental, accidental);
    } else if (const auto* barline = dynamic_cast<vrv::BarLine*>(object)) {
      for (int staff = 0; staff < count_of(result_.staves); ++staff) {
        add_centred(Family::barline, staff, centre.x).set(Head::barline, barline_sign(barline->GetForm()));
      }
    } else if (const auto* clef = dynamic_cast<vrv::Clef*>(object)) {
      add_centred(Family::clef, nearest_staff(first.points[0]), centre.x).set(Head::clef, kClefs, clef_of(*clef));
    } else if (const auto* key = dynamic_cast<vrv::KeySig*>(object)) {
      for (const Trace::Stroke& stroke : trace.strokes) {
        Label& label = add(Family::key, nearest_staff(centre), {box_of(stroke).centre().x, stroke.points[0].y});
        label.set(Head::key, key->GetFifthsInt() + 7);
        label.set(Head::accidental, accidental_of(stroke.code));
      }
    } else if (const auto* meter = dynamic_cast<vrv::MeterSig*>(object)) {
      Label& label = add_centred(Family::meter, nearest_staff(centre), centre.x);
      label.set(Head::meter_sign, first.code == smufl::kCommonTime ? 1 : first.code == smufl::kCutTime ? 2 : 0);
      if (label.get(Head::meter_sign) != 0) return;
      label.set_number(meter->GetTotalCount());
      label.set(Head::meter_unit, std::countr_zero(static_cast<unsigned>(meter->GetUnit())));
    } else {
      label_sign(trace, box);
    }
  }

  void label_sign(const Trace& trace, const Box& box) {
    static const std::map<char32_t, Sign> kByGlyph = {{smufl::kPedalDown, Sign::pedal_down},
                                                      {smufl::kPedalUp, Sign::pedal_up},
                                                      {smufl::kSegno, Sign::segno},
                                                      {smufl::kCoda, Sign::coda}};
    const Point centre = box.centre();
    if (const auto* dynamic = dynamic_cast<vrv::Dynam*>(trace.object)) {
      const std::u32string wide = dynamic->GetText();
      add_sign(centre, -1).set(Head::sign, kDynamics, std::string(wide.begin(), wide.end()));
    } else if (const auto* hairpin = dynamic_cast<vrv::Hairpin*>(trace.object)) {
      const bool grows = hairpin->GetForm() == vrv::hairpinLog_FORM_cres;
      add_sign({box.low.x, centre.y}, grows ? Sign::crescendo_start : Sign::diminuendo_start);
      add_sign({box.high.x, centre.y}, grows ? Sign::crescendo_end : Sign::diminuendo_end);
    } else if (trace.object->Is(vrv::ENDING)) {
      add_sign({box.high.x, box.low.y}, Sign::ending_end);
    } else if (const auto sign = kByGlyph.find(trace.strokes.front().code); sign != kByGlyph.end()) {
      add_sign(centre, sign->second);
    }
  }

  void label_note(vrv::Note& note, const Trace::Stroke& head) {
    const vrv::Chord* chord = note.IsChordTone();
    const bool stemmed = (chord ? chord->GetActualDur() : note.GetActualDur()) > vrv::DURATION_1;
    const bool down =
        stemmed && (chord ? chord->GetDrawingStemDir() : note.GetDrawingStemDir()) == vrv::STEMDIRECTION_down;
    last_note_ = note.GetID();
    last_note_label_ = result_.labels.size();
    Label& label = add(down ? Family::stem_down : Family::stem_up, printed_staff(&note),
                       {box_of(head).centre().x, head.points[0].y});
    label_event(label, note.GetID());
    label.set(Head::accidental, Accidental::none);
    label.set(Head::head_shape, head_shape_of(head.code));
    if (label.get(Head::size) == 0 && head.size < 3.8F) label.set(Head::size, NoteSize::cue);
  }

  void label_event(Label& label, std::string_view id) {
    std::vector<int> numbers;
    for (const std::string_view piece : split(id.substr(1), '_')) numbers.push_back(leading_int(piece).value_or(-1));
    if (numbers.size() != 5) throw Error("The engraver drew a note that is not in the score.");
    const Place place{numbers[0], numbers[1], numbers[2], numbers[3]};
    const Voice& voice = score_.bars.at(place.bar).staves.at(place.staff).voices.at(place.voice);
    const Event& event = voice.at(place.index);
    label.set(Head::value, event.value.halvings + 1 < kPlainValueCount ? event.value.halvings + 1 : -1);
    label.set(Head::dots, event.value.dots);
    label.set(Head::tuplet, kTuplets, event.is_grace() ? Tuplet{} : event.value.tuplet);
    label.set(Head::tuplet_start, event.tuplet_start);
    label.set(Head::tuplet_stop, event.tuplet_stop);
    if (event.tuplet_start) label.set(Head::tuplet_shown, event.tuplet_shown);
    label.set(Head::size, event.grace);
    label.set(Head::voice, place.staff == label.spot.staff ? std::min(place.voice, 3) : -1);
    label.set(Head::staff_shift, label.spot.staff - place.staff + 1);
    for (int mark = 0; mark < kMarkHeadCount; ++mark) label.set(mark_head(mark), event.marks[mark]);
    set_groups(label, voice, place);
    if (event.is_rest()) return;
    const Beams beams = beams_at(voice, place.index);
    label.set(Head::beams_before, beams.before);
    label.set(Head::beams_after, beams.after);
    label.set(Head::tie_start, event.notes.at(numbers[4]).tie_start);
    label.set(Head::tie_stop, event.notes.at(numbers[4]).tie_stop);
    label.set(Head::slur_starts, std::min(count_of(event.slur_starts), 2));
    label.set(Head::slur_stops, std::min(count_of(event.slur_stops), 2));
    label.set(Head::tremolo_strokes, event.tremolo_strokes);
    int line = 0;
    for (int bar = 0; bar <= place.bar; ++bar) {
      const Bar& passed = score_.bars[bar];
      line =
          in_force(line, passed.staves[label.spot.staff].octave_lines, bar < place.bar ? passed.length : event.onset);
    }
    label.set(Head::octave_line, line + 2);
  }

  void set_groups(Label& label, const Voice& voice, Place place) {
    const auto group = [&](Link link, int index, Fraction onset = {}) {
      const bool timed = link == Link::onset && index < 0;
      const auto key = std::tuple(link, place.bar, timed ? 0 : place.staff, timed ? 0 : place.voice, index, onset);
      label.groups[static_cast<std::size_t>(link)] =
          static_cast<std::int16_t>(groups_.try_emplace(key, groups_.size()).first->second);
    };
    const Event& event = voice[place.index];
    label.bar = static_cast<std::int16_t>(place.bar);
    group(Link::onset, event.is_grace() ? place.index : -1, event.onset);
    group(Link::chord, place.index);
    group(Link::voice, 0);
    int first = place.index;
    while (
        first > 0 && !event.is_rest() &&
        (voice[first].is_rest() || voice[first].is_grace() != event.is_grace() || beams_at(voice, first).before > 0)) {
      --first;
    }
    group(Link::beam, first);
  }

  const Score& score_;
  Engraving result_;
  Point origin_;
  std::string last_note_;
  std::size_t last_note_label_ = 0;
  std::map<std::tuple<Link, int, int, int, int, Fraction>, std::size_t> groups_;
};

}  // namespace

Engraving label_system(const std::vector<Trace>& traces, const Score& score) { return Labeller(score).label(traces); }

}  // namespace primavista
