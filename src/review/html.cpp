#include <numeric>

#include "base/text.h"
#include "layout/frames.h"
#include "primavista/review.h"
#include "score/bar_numbers.h"
#include "score/walk.h"

namespace primavista {
namespace {

constexpr float kDoubtfulNote = 0.9F;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<style>
body { font: 16px/1.5 system-ui, sans-serif; margin: 0 auto; max-width: 75rem; padding: 1rem; }
article { display: flex; flex-wrap: wrap; gap: 0 1.5rem; padding: 1rem 0; border-top: 1px solid #ccc;
  content-visibility: auto; contain-intrinsic-size: auto 16rem; }
article svg { max-width: 100%; height: auto; align-self: start; }
article div { flex: 1 1 18rem; }
h3, p { margin: 0 0 .4rem; }
span { white-space: nowrap; margin-right: .4em; }
small { color: #555; font-weight: normal; }
mark { background: #fdd; color: #a00; }
rect { fill: none; stroke: #e00; stroke-width: 2; vector-effect: non-scaling-stroke; }
rect.bar { fill: #07f1; stroke: #07f8; stroke-width: 1; }
</style>
)";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text)
    result += contains("&<>\"", {&c, 1}) ? concat("&#", static_cast<int>(c), ';') : std::string(1, c);
  return result;
}

std::string rect_of(const Region& box, std::string_view more, float margin = 0) {
  return concat("<rect", more, " x=\"", nearest(box.left - margin), "\" y=\"", nearest(box.top - margin), "\" width=\"",
                nearest(box.right - box.left + 2 * margin), "\" height=\"", nearest(box.bottom - box.top + 2 * margin),
                "\"/>");
}

// The bar and what lies around it, upright, with its doubtful notes outlined.
std::string picture_of(const Bar& bar, const Page& page) {
  constexpr float kShownStaffPx = 44;
  const Region box = box_of(bar);
  const bool sideways = page.turns % 2 == 1;
  float staff_px = 1e9F;
  std::string marks = rect_of(box, " class=\"bar\"");
  for (const StaffBar& staff : bar.staves) {
    const Region& own = staff.region;
    if (own.page >= 0) staff_px = std::clamp(sideways ? own.right - own.left : own.bottom - own.top, 1.F, staff_px);
    for (const Voice& voice : staff.voices) {
      for (const Event& event : voice) {
        for (const Note& note : event.notes) {
          if (note.confidence < kDoubtfulNote) marks += rect_of(note.region, "", staff_px / 12);
        }
      }
    }
  }
  float width = box.right - box.left, height = box.bottom - box.top;
  if (sideways) std::swap(width, height);
  width += staff_px;
  height += 2.6F * staff_px;
  const float scale = kShownStaffPx / staff_px;
  return concat("<svg role=\"img\" aria-label=\"The bar as printed\" width=\"", nearest(width * scale), "\" height=\"",
                nearest(height * scale), "\" viewBox=\"", -width / 2, ' ', -height / 2, ' ', width, ' ', height,
                "\"><g transform=\"rotate(", 90 * page.turns, ") translate(", -(box.left + box.right) / 2, ' ',
                -(box.top + box.bottom) / 2, ")\"><use href=\"#page", box.page, "\"/>", marks, "</g></svg>");
}

std::string text_of(const Event& event) {
  std::string text = event.is_rest() ? "rest" : "";
  for (const Note& note : event.notes) {
    const std::string name = concat(
        "CDEFGAB" [note.pitch.step()], std::array { "♭♭", "♭", "", "♯", "♯♯" }[std::clamp(note.pitch.alter, -2, 2) + 2],
        note.pitch.octave(), note.tie_start ? "‿" : "");
    text += concat(text.empty() ? "" : "+", note.confidence < kDoubtfulNote ? concat("<mark>", name, "</mark>") : name);
  }
  const std::string length =
      event.is_grace() ? "grace" : concat(event.length.numerator(), '/', event.length.denominator());
  for (const Syllable& syllable : event.lyrics) text += concat(" <i>", escaped(syllable.text), "</i>");
  return concat("<span>", text, " <small>", length, "</small></span> ");
}

std::string article_of(const Transcription& transcription, int index) {
  const Score& score = transcription.score;
  const Bar& bar = score.bars[index];
  const int number = first_bar_number(score) + index, at = box_of(bar).page;
  const Page page = at >= 0 ? transcription.pages.at(at) : Page();
  std::string text = concat("<article id=\"bar", number, "\">", at >= 0 ? picture_of(bar, page) : "", "<div><h3>Bar ",
                            number, " <small>", escaped(page.name), ", ", nearest(100 * bar.confidence), "% sure",
                            bar.doubtful ? ", does not fit its meter" : "", "</small></h3>");
  int staff = 0;
  for (const Part& part : score.parts) {
    for (int i = 0; i < part.staves; ++i) {
      const StaffBar& content = bar.staves[staff++];
      if (content.region.page < 0) continue;
      text += concat("<p><b>", part.name.empty() ? concat("Staff ", staff) : escaped(part.name), "</b>");
      for (const Voice& voice : content.voices) {
        text += "<br>";
        for (const Event& event : voice) text += text_of(event);
      }
      text += "</p>";
    }
  }
  return text + "</div></article>\n";
}

}  // namespace

std::string write_html(const Transcription& transcription) {
  const std::vector<Bar>& bars = transcription.score.bars;
  const std::vector<Page>& pages = transcription.pages;
  const std::string& title = transcription.score.title;
  const std::string heading = escaped(title.empty() && !pages.empty() ? pages[0].name : title);
  std::string text = concat(kHead, "<title>", heading, "</title><h1>", heading, "</h1>\n");
  for (const auto* messages : {&transcription.skipped, &transcription.warnings}) {
    for (const std::string& message : *messages) text += concat("<p><mark>", escaped(message), "</mark></p>\n");
  }
  text += "<svg width=\"0\" height=\"0\" aria-hidden=\"true\"><defs>\n";
  for (int i = 0; i < count_of(pages); ++i) {
    if (pages[i].picture.empty()) continue;
    text += concat("<image id=\"page", i, "\" width=\"", pages[i].width, "\" height=\"", pages[i].height,
                   "\" preserveAspectRatio=\"none\" href=\"", escaped(pages[i].picture), "\"/>\n");
  }
  text += "</defs></svg>\n";

  std::vector<int> order(bars.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return needs_checking(bars[i]) ? bars[i].confidence : 2; });
  const auto doubtful = static_cast<int>(std::ranges::count_if(bars, needs_checking));
  text += concat("<h2>To check: ", doubtful, " of ", bars.size(), " bars</h2>\n",
                 "<p>The least sure come first. Each note has its sounding pitch (middle C is C4) and its length in "
                 "whole notes.</p>\n");
  for (int i = 0; i < count_of(order); ++i) {
    if (i == doubtful) text += "<h2>The other bars, in order</h2>\n";
    text += article_of(transcription, order[i]);
  }
  return text += "</html>\n";
}

}  // namespace primavista
