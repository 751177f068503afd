#include "train/trainer.h"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <sys/resource.h>
#include <torch/csrc/autograd/autograd.h>

#include <chrono>
#include <deque>
#include <fstream>

#include "base/archive.h"
#include "base/parallel.h"
#include "train/lesson.h"
#include "train/optimizer.h"

namespace primavista {
namespace {

constexpr double kPeakRate = 2e-3;
constexpr double kWarmUpSteps = 100;
constexpr double kReportSeconds = 30, kSaveSeconds = 240;
constexpr int kHeldOutSamples = 192;

// Near the end of a run, batch norm uses the statistics that the reader will, so that the weights fit them.
constexpr double kFrozenNormRate = 0.12;

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

at::Device device_for(const std::string& name) {
  const bool available = at::hasCUDA() && at::getNumGPUs() > 0;
  if (name == "cuda" && !available) throw Error("No CUDA device is available to this build of LibTorch.");
  return name != "cpu" && available ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);
}

at::ScalarType precision_for(at::Device device) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bf16")) return at::kBFloat16;
#endif
  return device.is_cuda() ? at::kBFloat16 : at::kFloat;
}

Checkpoint load_or_empty(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? load_archive<Checkpoint>(path) : Checkpoint();
}

class Run {
 public:
  Run(const Lesson& lesson, const TrainOptions& options)
      : lesson_(lesson),
        options_(options),
        checkpoint_(load_or_empty(options.checkpoint)),
        weights_(checkpoint_, device_for(options.device), [&](TorchOps& ops) { lesson.blank_pass(ops); }),
        precision_(precision_for(weights_.device())),
        optimizer_(weights_, load_or_empty(beside(".optimizer")), precision_),
        threads_(options.threads > 0 ? options.threads : core_count()),
        shards_(on_gpu() ? 1 : threads_),
        count_(lesson.usual_count(weights_.device())),
        drawn_(checkpoint_.strips) {
    if (options.strips == 0) return;
    shards_ = std::clamp(options.strips / count_, 1, shards_);
    count_ = std::max(1, options.strips / shards_ / 4) * 4;
  }

  std::int64_t steps() const { return checkpoint_.steps; }
  std::int64_t strips() const { return checkpoint_.strips; }
  double seconds_waited() const { return seconds_waited_; }

  // On a CPU, each core takes its own share of the batch: that wastes less than splitting each small operation.
  // A GPU is driven from one thread, because cuDNN keeps its tuning for each thread.
  Tally step(double rate, bool frozen_norm) {
    const std::vector<Exercise> exercises = take();
    std::vector<std::vector<at::Tensor>> gradients(shards_);
    std::vector<Tally> tallies(shards_);
    parallel_for(shards_, shards_, [&](int shard) {
      at::init_num_threads();
      TorchOps ops{weights_, precision_,
                   frozen_norm  ? Statistics::stored
                   : shard == 0 ? Statistics::batch_and_store
                                : Statistics::batch};
      const at::Tensor loss = exercises[shard](ops, tallies[shard], std::max(1, threads_ / shards_ / 2));
      gradients[shard] = torch::autograd::grad({loss / shards_}, optimizer_.parameters());
    });
    for (int shard = 1; shard < shards_; ++shard) {
      at::_foreach_add_(gradients[0], gradients[shard]);
      tallies[0] += tallies[shard];
    }
    optimizer_.step(gradients[0], rate, shards_);
    ++checkpoint_.steps;
    checkpoint_.strips += static_cast<std::int64_t>(count_) * shards_;
    return tallies[0];
  }

  Tally test() {
    std::vector<Tally> tallies((kHeldOutSamples + count_ - 1) / count_);
    parallel_for(count_of(tallies), shards_, [&](int index) {
      at::init_num_threads();
      const at::NoGradGuard untracked;
      TorchOps ops{weights_, precision_};
      const Exercise exercise = lesson_.draw(Split::held_out, std::int64_t{index} * count_, count_, weights_.device());
      if (exercise) exercise(ops, tallies[index], 1);
    });
    for (std::size_t i = 1; i < tallies.size(); ++i) tallies[0] += tallies[i];
    return tallies[0];
  }

  void save() {
    checkpoint_.arrays = arrays_of(weights_.all());
    save_archive(options_.checkpoint, checkpoint_);
    save_archive(beside(".optimizer"), optimizer_.state());
  }

  void log(const char* split, const Tally& tally, double rate) const {
    if (tally.bundles == 0) return;
    const bool fresh = !std::filesystem::exists(beside(".csv"));
    std::ofstream curves(beside(".csv"), std::ios::app);
    if (fresh) curves << "step,strips,split,rate,heat_loss,class_loss,link_loss,missed,misread,ghosts\n";
    curves << steps() << ',' << strips() << ',' << split << ',' << rate;
    for (const double loss : {tally.heat_loss, tally.class_loss, tally.link_loss})
      curves << ',' << loss / tally.bundles;
    for (const double count : {tally.missed, tally.misread, tally.ghosts}) curves << ',' << tally.percent(count);
    curves << '\n';
  }

 private:
  bool on_gpu() const { return weights_.device().is_cuda(); }
  std::filesystem::path beside(const char* extension) const { return options_.checkpoint.string() + extension; }

  // Exercises are drawn ahead of need, on other threads, which give way to the one that keeps a GPU busy.
  std::vector<Exercise> take() {
    const Stopwatch waiting;
    for (; count_of(ahead_) < shards_ + threads_; drawn_ += count_) {
      ahead_.push_back(std::async(std::launch::async, [this, first = drawn_] {
        if (on_gpu()) setpriority(PRIO_PROCESS, 0, 10);
        return lesson_.draw(Split::training, first, count_, weights_.device());
      }));
    }
    std::vector<Exercise> exercises;
    for (; count_of(exercises) < shards_; ahead_.pop_front()) exercises.push_back(ahead_.front().get());
    seconds_waited_ += waiting.seconds();
    return exercises;
  }

  const Lesson& lesson_;
  const TrainOptions& options_;
  Checkpoint checkpoint_;
  Weights weights_;
  at::ScalarType precision_;
  Optimizer optimizer_;
  int threads_;
  int shards_;
  int count_;  // Of samples in one shard's exercise.
  std::int64_t drawn_;
  double seconds_waited_ = 0;
  std::deque<std::future<Exercise>> ahead_;
};

}  // namespace

void train(const Lesson& lesson, const TrainOptions& options, const std::atomic<bool>& stop,
           const std::function<void(const TrainProgress&)>& report) {
  at::set_num_threads(1);
  at::globalContext().setBenchmarkCuDNN(true);
  at::globalContext().setSDPUseCuDNN(false);  // It would plan anew for every length of sequence.
  const Stopwatch clock;
  Run run(lesson, options);
  run.save();  // Fail now if the checkpoint cannot be written.
  const std::int64_t first_step = run.steps();
  std::int64_t reported_strips = run.strips();
  double saved = 0, waited = 0;
  TrainProgress progress;
  progress.seconds = clock.seconds();
  for (bool last = false; !last;) {
    const double share =
        std::lerp(options.rates[0], options.rates[1], std::min(1.0, clock.seconds() / (60 * options.minutes)));
    progress.rate = kPeakRate * share * std::min(1.0, static_cast<double>(run.steps() - first_step + 1) / kWarmUpSteps);
    progress.training += run.step(progress.rate, share < kFrozenNormRate && run.steps() > 1000);
    const double now = clock.seconds();
    last = stop || now >= 60 * options.minutes;
    if (!last && now < progress.seconds + std::min(kReportSeconds, 15 * options.minutes)) continue;
    if (last || now >= saved + kSaveSeconds) {
      run.save();
      progress.held_out = run.test();
      saved = now;
    }
    progress.strips_per_second = static_cast<double>(run.strips() - reported_strips) / (now - progress.seconds);
    progress.share_waited = (run.seconds_waited() - waited) / (now - progress.seconds);
    progress.seconds = now;
    progress.steps = run.steps();
    run.log("training", progress.training, progress.rate);
    run.log("held_out", progress.held_out, progress.rate);
    report(progress);
    progress.training = progress.held_out = {};
    reported_strips = run.strips();
    waited = run.seconds_waited();
  }
}

}  // namespace primavista
