#include "engrave/engraver.h"

#include <toolkit.h>
#include <vrv.h>

#include "base/text.h"
#include "engrave/corpus.h"
#include "engrave/fonts.h"
#include "engrave/labeller.h"
#include "engrave/recorder.h"
#include "formats/musicxml.h"
#include "score/walk.h"

namespace primavista {
namespace {

constexpr float kStaffSpace = 180;  // In device units, at Verovio's default size.

std::string options_for(Random* style) {
  std::string options = R"({"inputFrom": "musicxml", "xmlIdSeed": 1, "header": "none", "footer": "none", )"
                        R"("condense": "none", "pageHeight": 60000, "mnumInterval": 0)";
  if (!style) return options + R"(, "minLastJustification": 0})";
  Random& random = *style;
  const auto number = [&](const char* name, double value) { options += concat(", \"", name, "\": ", value); };
  const auto flag = [&](const char* name, bool value) {
    options += concat(", \"", name, "\": ", value ? "true" : "false");
  };
  options += concat(R"(, "font": ")", random.pick({"Leipzig", "Leipzig", "Bravura", "Gootville", "Leland"}), '"');
  const bool tight = random.chance(0.55);
  number("pageWidth", random.between(1600, 2600));
  number("spacingLinear", tight ? random.uniform(0.08, 0.2) : random.uniform(0.18, 0.36));
  number("spacingNonLinear", tight ? random.uniform(0.4, 0.58) : random.uniform(0.5, 0.66));
  number("spacingStaff", random.between(7, 17));
  number("beamMaxSlope", random.between(6, 20));
  number("slurCurveFactor", random.uniform(0.6, 2));
  number("tieMinLength", random.uniform(1, 2.5));
  number("graceFactor", random.uniform(0.58, 0.78));
  number("hairpinSize", random.uniform(1.6, 3.6));
  number("lyricSize", random.uniform(3.5, 5.2));
  number("ledgerLineExtension", random.uniform(0.35, 0.8));
  number("thickBarlineThickness", random.uniform(0.7, 1.3));
  number("barLineSeparation", random.uniform(0.5, 1.1));
  number("repeatBarLineDotSeparation", random.uniform(0.2, 0.7));
  number("measureMinWidth", random.between(8, 25));
  number("minLastJustification", random.uniform(0.3, 0.9));
  number("leftMarginRightBarLine", random.uniform(0, 1));
  number("rightMarginLeftBarLine", random.uniform(0.4, 2));
  number("rightMarginKeySig", random.uniform(0.3, 2));
  number("leftMarginKeySig", random.uniform(0, 1.5));
  number("rightMarginClef", random.uniform(0, 1.5));
  number("leftMarginAccid", random.uniform(0, 1));
  number("rightMarginAccid", random.uniform(0.1, 0.6));
  number("leftMarginNote", tight ? random.uniform(0.2, 1) : 1);
  options += concat(R"(, "multiRestStyle": ")", random.pick({"auto", "auto", "block", "block", "symbols"}), '"');
  flag("beamFrenchStyle", random.chance(0.1));
  flag("tupletNumHead", random.chance(0.4));
  flag("staccatoCenter", random.chance(0.3));
  return options + "}";
}

// Verovio applies an octave line in the order of the file, and so misses the later voices under it.
Score as_printed(Score score) {
  std::vector<StaffState> states(score.staff_count());
  for (Bar& bar : score.bars) {
    for (int s = 0; s < count_of(states); ++s) {
      for (Voice& voice : bar.staves[s].voices) {
        for (Event& event : voice) {
          for (Note& note : event.notes) {
            const int staff = std::clamp(s + note.staff_shift, 0, count_of(states) - 1);
            note.pitch.degree -= 7 * in_force(states[staff].octave_line, bar.staves[staff].octave_lines, event.onset);
          }
        }
      }
    }
    for (int s = 0; s < count_of(states); ++s) {
      states[s].pass(bar.staves[s]);
      bar.staves[s].octave_lines.clear();
    }
  }
  return score;
}

}  // namespace

const std::vector<Typeface>& bundled_typefaces() {
  static const std::vector<Typeface> typefaces =
      load_typefaces(find_files({PRIMAVISTA_VEROVIO_DATA "/fonts"}, {".otf", ".ttf"}));
  return typefaces;
}

Engraver::Engraver() {
  vrv::EnableLog(vrv::LOG_OFF);
  toolkit_ = std::make_unique<vrv::Toolkit>(false);
  if (!toolkit_->SetResourcePath(PRIMAVISTA_VEROVIO_DATA)) throw Error("Verovio's fonts are missing.");
}

Engraver::~Engraver() = default;

std::vector<Engraving> Engraver::engrave(const Score& score, Random* style) {
  toolkit_->ResetOptions();
  toolkit_->SetOptions(options_for(style));
  if (!toolkit_->LoadData(write_musicxml(as_printed(score), true))) throw Error("The engraver refused the score.");
  std::vector<Engraving> systems;
  for (int page = 1; page <= toolkit_->GetPageCount(); ++page) {
    Recorder recorder(kStaffSpace);
    toolkit_->RenderToDeviceContext(page, &recorder);
    for (const std::vector<Trace>& traces : recorder.systems()) systems.push_back(label_system(traces, score));
  }
  return systems;
}

}  // namespace primavista
