#pragma once

#include <unistd.h>

#include <iostream>
#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "base/numbers.h"

namespace primavista {

// Standard error, shared by jobs that run at once. Their messages come in the jobs' order, and on a terminal a
// progress bar stays below them.
class Console {
 public:
  explicit Console(std::size_t jobs) : shares_(jobs), messages_(jobs) {}
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase(); }

  void advance(int job, float share) {
    const std::scoped_lock lock(mutex_);
    shares_[job] = std::max(shares_[job], share);
    draw();
  }

  void finish(int job, std::string messages) {
    const std::scoped_lock lock(mutex_);
    shares_[job] = 1;
    messages_[job] = std::move(messages);
    erase();
    for (; next_ < messages_.size() && messages_[next_]; ++next_) std::cerr << messages_[next_].value_or("");
  }

  void erase() {
    if (shown_ >= 0) std::cerr << "\r\033[K";
    shown_ = -1;
  }

 private:
  void draw() {
    constexpr int kWidth = 25;
    if (!terminal_) return;
    const auto percent =
        static_cast<int>(100 * std::accumulate(shares_.begin(), shares_.end(), 0.0) / count_of(shares_));
    if (percent == shown_) return;
    shown_ = percent;
    const int filled = percent * kWidth / 100;
    std::cerr << "\r[" + std::string(filled, '#') + std::string(kWidth - filled, ' ') + "] " + std::to_string(percent) +
                     '%';
  }

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  std::vector<float> shares_;
  std::vector<std::optional<std::string>> messages_;
  std::size_t next_ = 0;
  int shown_ = -1;
};

}  // namespace primavista
