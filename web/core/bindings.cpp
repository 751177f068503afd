// What the page may ask of the core. src/types.ts has the same in TypeScript.
#include <emscripten/bind.h>

#include "base/text.h"
#include "metrics/distance.h"
#include "platform/onnx_networks.h"
#include "primavista/formats.h"
#include "reader/document.h"
#include "score/normal_form.h"
#include "score/walk.h"

namespace primavista {
namespace {

using emscripten::val;

val object(std::initializer_list<std::pair<const char*, val>> fields) {
  val result = val::object();
  for (const auto& [name, value] : fields) result.set(name, value);
  return result;
}

template <class Items, class Convert>
val array(const Items& items, const Convert& convert) {
  val result = val::array();
  for (const auto& item : items) result.call<void>("push", val(convert(item)));
  return result;
}

// What goes wrong reaches the page as a JavaScript Error.
template <class Action>
val guarded(const Action& action) {
  std::string message;
  try {
    return action();
  } catch (const std::bad_alloc&) {
    message = "This device has too little memory for that.";
  } catch (const std::exception& error) {
    message = error.what();
  }
  val::global("Error").new_(message).throw_();
}

std::vector<Score> tunes_in(const val& source) {
  return read_scores(source["text"].as<std::string>(), format_named(source["format"].as<std::string>()).value());
}

val renditions_of(const std::vector<Score>& tunes) {
  val result = object({{"title", val(tunes.front().title)}});
  for (const char* name : {"musicxml", "abc", "kern"}) {
    std::set<std::string> losses;
    for (const Score& tune : tunes) losses.merge(losses_in(tune, *format_named(name)));
    result.set(name, object({{"text", val(write_scores(tunes, *format_named(name)))},
                             {"losses", array(losses, std::identity())}}));
  }
  return result;
}

val value_of(const Region& box) {
  return object({{"page", val(box.page)},
                 {"x", val(box.left)},
                 {"y", val(box.top)},
                 {"width", val(box.right - box.left)},
                 {"height", val(box.bottom - box.top)}});
}

// Each bar, with the signatures in force at its start.
val bars_of(const Score& score) {
  std::vector<StaffState> states(score.staff_count());
  Meter meter;
  return array(score.bars, [&](const Bar& bar) {
    meter = bar.meter.value_or(meter);
    auto state = states.begin();
    const val staves = array(bar.staves, [&](const StaffBar& staff) {
      const Clef clef = in_force(state->clef, staff.clefs, 0);
      state->pass(staff);
      return object({{"region", value_of(staff.region)},
                     {"clef", val(concat(clef.sign, ' ', clef.line, ' ', clef.octave))},
                     {"key", val(concat((state++)->key))}});
    });
    return object({{"doubtful", val(needs_checking(bar))},
                   {"meter", val(concat(meter.beats, '/', meter.unit))},
                   {"staves", staves}});
  });
}

Hint hint_of(const val& correction) {
  Hint hint{correction["bar"].as<int>(), correction["staff"].as<int>()};
  const auto kind = correction["kind"].as<std::string>();
  std::istringstream value(correction["value"].as<std::string>());
  char stroke = 0;
  if (kind == "clef") value >> hint.clef.emplace().sign >> hint.clef->line >> hint.clef->octave;
  if (kind == "key") value >> hint.key.emplace();
  if (kind == "meter") value >> hint.meter.emplace().beats >> stroke >> hint.meter->unit;
  return hint;
}

const Networks& networks() {
  static const std::unique_ptr<Networks> loaded =
      load_networks("primavista.model", std::filesystem::exists("words.model") ? "words.model" : "");
  return *loaded;
}

class Scan {
 public:
  explicit Scan(const val& progress)
      : document_(networks(), {.threads = 1, .progress = [progress](const Progress& now) {
                                 progress(now.share);
                                 return true;
                               }}) {}

  val add_page(const std::string& name, int width, int height, bool bound, const val& fill) {
    return guarded([&] {
      Image image(width, height);
      fill(emscripten::typed_memory_view(image.values.size(), image.values.data()));
      document_.add_page(image, {name}, bound);
      return val();
    });
  }

  void skip_page(const std::string& name, const std::string& reason) { document_.skip_page({name}, reason); }

  val transcribe(const val& corrections) const {
    return guarded([&] {
      Hints hints;
      for (const val& correction : corrections) hints.signatures.push_back(hint_of(correction));
      const Transcription result = document_.transcribe(hints);
      const auto page_of = [](const Page& page) {
        return object({{"width", val(page.width)}, {"height", val(page.height)}, {"turns", val(page.turns)}});
      };
      return object({{"score", result.score.bars.empty() ? val::null() : renditions_of(split_into_pieces(result))},
                     {"bars", bars_of(result.score)},
                     {"pages", array(result.pages, page_of)},
                     {"skipped", array(result.skipped, std::identity())},
                     {"warnings", array(result.warnings, std::identity())}});
    });
  }

 private:
  Document document_;
};

std::vector<std::string> notes_by_bar(const std::vector<Score>& tunes) {
  std::vector<std::string> bars;
  for (const Score& tune : tunes) {
    const std::size_t first = bars.size();
    bars.resize(first + tune.bars.size());
    for_each_event(tune, [&](const Event& event, Place place) {
      for (const Note& note : event.notes) bars[first + place.bar] += concat(note.pitch.midi(), event.length.value());
    });
  }
  return bars;
}

// An edited text in every format and, for each of its bars, the bar of the original that it stands for.
val convert(const val& edited, const val& original) {
  return guarded([&] {
    const std::vector<Score> tunes = tunes_in(edited);
    const std::vector<std::string> now = notes_by_bar(tunes), before = notes_by_bar(tunes_in(original));
    if (now.empty()) throw Error("There are no bars.");
    const auto changed = [&](Step step) { return step.a < 0 || step.b < 0 || now[step.a] != before[step.b]; };
    std::vector<Step> steps = align(count_of(now), count_of(before), changed);
    std::erase_if(steps, [](Step step) { return step.a < 0; });
    const auto origin = [&](Step step) { return object({{"bar", val(step.b)}, {"changed", val(changed(step))}}); };
    return object({{"score", renditions_of(tunes)}, {"origins", array(steps, origin)}});
  });
}

val midi(const val& source, int from_bar) {
  return guarded([&] {
    const Score score = joined(tunes_in(source));
    const int count = count_of(score.bars);
    const std::string bytes =
        write_score(from_bar > 0 && from_bar < count ? excerpt(score, from_bar, count) : score, Format::midi);
    return val::global("Uint8Array").new_(emscripten::typed_memory_view(bytes.size(), bytes.data()));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(primavista) {
  emscripten::class_<Scan>("Scan")
      .constructor<const val&>()
      .function("addPage", &Scan::add_page)
      .function("skipPage", &Scan::skip_page)
      .function("transcribe", &Scan::transcribe);
  emscripten::function("convert", &convert);
  emscripten::function("midi", &midi);
}

}  // namespace primavista
