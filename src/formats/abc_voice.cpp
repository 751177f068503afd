#include "formats/abc_voice.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "score/rhythm.h"

namespace primavista::abc {
namespace {

// A last ending has no sign for where it stops, so it is made no longer than the one before.
void cut_last_endings(std::vector<Bar>& bars) {
  std::size_t before = 0;
  for (std::size_t first = 0, end = 1; first < bars.size(); first = end++) {
    while (end < bars.size() && bars[end].ending == bars[first].ending && !bars[end - 1].repeat_end) ++end;
    for (std::size_t i = first + before; before > 0 && i < end && !bars[end - 1].repeat_end; ++i) {
      bars[i].ending = 0;
      bars[i].further_endings.clear();
    }
    before = bars[first].ending == 0 || !bars[end - 1].repeat_end ? 0 : end - first;
  }
}

}  // namespace

Bar& VoiceReader::frame() {
  while (bar_ >= count_of(bars_)) {
    check_bar_count(++dialect_->bars);
    bars_.emplace_back().staves.resize(1);
  }
  return bars_[bar_];
}

void VoiceReader::set(const Settings& settings) {
  if (settings.key) {
    if (settings.key->fifths != key_.fifths && !bar_is_empty()) close_bar(Barline::none);
    if (settings.key->fifths != key_.fifths) frame().staves[0].key = settings.key->fifths;
    if (key_ != settings.key) accidentals_.clear();
    key_ = *settings.key;
  }
  if (settings.clef) next_.clef = clef_ = settings.clef;
  octave_ = settings.octave.value_or(octave_);
  part.transposition = settings.transposition.value_or(part.transposition);
  part.name = settings.name.value_or(part.name);
  merge = merge || settings.merge;
  for (const std::string& property : settings.unknown)
    dialect_->left_out.insert(concat('"', property, "\" in K: or V:"));
}

void VoiceReader::set_meter(std::optional<Meter> meter) {
  if (meter == meter_) return;
  if (!bar_is_empty()) close_bar(Barline::none);
  if (!meter && bar_ > 0) dialect_->left_out.insert("a change to free meter");
  frame().meter = meter_ = meter;
}

void VoiceReader::close_bar(Barline barline) {
  const bool filled = !items_.empty() && items_.back().bar == bar_;
  if (filled) {
    if (next_.event.marks.any() || !next_.event.other_marks.empty())
      dialect_->left_out.insert("decorations on barlines");
    next_.event = {};
    Item& last = items_.emplace_back();
    last.directions = std::exchange(next_.directions, {});
    last.event.hidden = true;
    last.bar = bar_;
    last.layer = layer_;
    frame();
    ++bar_;
  }
  if (bar_ > 0 && barline != Barline::single && (filled || barline != Barline::none)) bars_[bar_ - 1].barline = barline;
  if (!overlay_) layer_ = 0;
  accidentals_.clear();
  beamed_ = {};
}

void VoiceReader::skip_to(int bar) {
  bar_ = std::max(bar_, bar);
  frame();
}

void VoiceReader::start_line() {
  if (!continued_) line_start_ = items_.size();
}

void VoiceReader::end_line(bool continued) {
  continued_ = continued;
  beamed_ = {};
  break_pending_ = break_pending_ || (!continued && dialect_->lines_break && items_.size() > line_start_);
}

void VoiceReader::read_words(std::string_view text) {
  if (words_end_ != items_.size()) {
    words_start_ = dialect_->words_follow_lines ? std::max(line_start_, words_end_) : words_end_;
    words_end_ = items_.size();
    verse_ = 0;
  }
  if (++verse_ > kMostVerses) throw Error(concat("There are more than ", kMostVerses, " verses."));
  std::size_t at = words_start_;
  std::optional<int> bar;  // Of the last note that was passed.
  const auto next_note = [&]() -> Event* {
    for (; at < words_end_; ++at) {
      const Item& item = items_[at];
      if (item.layer > 0 || item.event.is_rest() || item.event.is_grace()) continue;
      bar = item.bar;
      return &items_[at++].event;
    }
    return nullptr;
  };
  Syllable* last = nullptr;
  while (!(text = trim(text)).empty()) {
    std::size_t end = 0;
    while (end < text.size() && !contains(" \t-_*|", text.substr(end, 1))) end += text[end] == '\\' ? 2 : 1;
    if (end > 0) {
      std::string word(text.substr(0, end));
      text.remove_prefix(word.size());
      for (std::size_t i = 0; i < word.size(); i += word[i] == '\\' ? 2 : 1) word[i] = word[i] == '~' ? ' ' : word[i];
      const bool hyphen = take(text, "-");
      Event* const event = next_note();
      if (!event) dialect_->left_out.insert("syllables that have no note");
      word = unescaped(word);
      last = event && !word.empty()
                 ? &event->lyrics.emplace_back(Syllable{word, verse_, std::exchange(hyphens_[verse_], hyphen), hyphen})
                 : nullptr;
    } else if (take(text, "|")) {
      const int passed = bar.value_or(at < words_end_ ? items_[at].bar : 0);
      while (at < words_end_ && items_[at].bar <= passed) ++at;
      bar.reset();
    } else {
      if (last && text[0] == '-') last->hyphen_after = hyphens_[verse_] = true;
      if (last && text[0] == '_') last->extended = true;
      next_note();
      text.remove_prefix(1);
    }
  }
}

void VoiceReader::place(Item& item, Bar& bar, Fraction& now, const std::optional<Meter>& meter, bool alone) {
  StaffBar& staff = bar.staves[0];
  if (item.clef) staff.clefs.push_back({now, *item.clef});
  for (Direction& direction : item.directions) {
    direction.onset = now;
    staff.directions.push_back(std::move(direction));
  }
  Event& event = item.event;
  const Fraction written = event.length, length = written * NoteValue{0, 0, event.value.tuplet}.length();
  if (written > kLongestNote) throw Error("A note is impossibly long.");
  event.onset = now;
  event.length = event.is_grace() ? 0 : length;
  now += event.length;
  bar.length = std::max(bar.length, now);
  if (event.is_rest() && (event.hidden || event.is_grace())) return;
  staff.voices.resize(std::max(count_of(staff.voices), item.layer + 1));
  Voice& voice = staff.voices[item.layer];
  event.bar_rest = alone && event.is_rest() && length == meter.value_or(Meter()).length();
  if (event.bar_rest || event.is_grace()) {
    event.value = event.bar_rest ? NoteValue{0} : value_for(written);
    event.value.tuplet = {};
    voice.push_back(std::move(event));
  } else {
    append_tied(voice, std::move(event), written);
  }
}

std::vector<Bar> VoiceReader::finish(int& slurs) {
  overlay_.reset();
  close_bar(Barline::single);
  bars_.resize(items_.empty() ? 0 : std::ranges::max_element(items_, {}, &Item::bar)->bar + 1);
  std::map<int, std::vector<int>> open_slurs;  // By layer.
  for (Item& item : items_) {
    if (item.event.is_rest() && item.event.hidden) continue;
    std::vector<int>& open = open_slurs[item.layer];
    for (; item.slur_stops > 0 && !open.empty(); --item.slur_stops, open.pop_back())
      item.event.slur_stops.push_back(open.back());
    for (int i = item.slur_stops; i < item.slur_starts; ++i)
      item.event.slur_starts.push_back(open.emplace_back(++slurs));
  }
  const auto order = [](const Item& item) { return std::pair(item.bar, item.layer); };
  if (!std::ranges::is_sorted(items_, {}, order)) std::ranges::stable_sort(items_, {}, order);
  std::optional<Meter> meter;
  for (auto first = items_.begin(), end = first; first != items_.end(); first = end) {
    end = std::find_if(first, items_.end(),
                       [&](const Item& item) { return item.bar != first->bar || item.layer != first->layer; });
    Bar& bar = bars_[first->bar];
    if (bar.meter) meter = bar.meter;
    const bool alone = std::count_if(first, end, [](const Item& item) { return item.event.length > 0; }) == 1;
    Fraction now;
    for (auto item = first; item != end; ++item) place(*item, bar, now, meter, alone);
  }
  if (!bars_.empty()) {
    for (Direction& direction : next_.directions) direction.onset = bars_.back().length;
    std::ranges::move(next_.directions, std::back_inserter(bars_.back().staves[0].directions));
  }
  cut_last_endings(bars_);
  if (dialect_->findings) dialect_->findings->check_bars(measured(bars_, positions_));
  return std::move(bars_);
}

}  // namespace primavista::abc
