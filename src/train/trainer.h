#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "train/tally.h"

namespace primavista {

class Lesson;

struct TrainOptions {
  std::filesystem::path checkpoint;  // Resumed if it exists. The optimiser's state and the curves lie beside it.
  double minutes = 10;
  std::array<double, 2> rates = {1, 0};  // The learning rate at the run's start and end, as shares of the peak.
  int strips = 0;                        // For each step; 0 suits the device.
  std::string device = "auto";           // Or "cpu" or "cuda".
  int threads = 0;                       // 0 uses every core.
};

struct TrainProgress {
  double seconds = 0;
  std::int64_t steps = 0;  // Over all runs.
  double strips_per_second = 0;
  double share_waited = 0;  // Of the time, for samples to be drawn.
  double rate = 0;
  Tally training;  // Since the last report.
  Tally held_out;  // Empty in most reports.
};

// Trains until the time is up or `stop` is set, and saves every few minutes and at the end.
void train(const Lesson& lesson, const TrainOptions& options, const std::atomic<bool>& stop,
           const std::function<void(const TrainProgress&)>& report);

}  // namespace primavista
