#include "train/trainer.h"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <torch/csrc/autograd/autograd.h>

#include <chrono>
#include <deque>
#include <fstream>

#include "base/archive.h"
#include "base/parallel.h"
#include "train/objective.h"
#include "train/optimizer.h"

namespace primavista {
namespace {

constexpr double kPeakRate = 2e-3;
constexpr double kWarmUpSteps = 100;
constexpr double kReportSeconds = 30, kSaveSeconds = 240;
constexpr int kHeldOutBundles = 48;

// Near the end of a run, batch norm uses the statistics that the reader will, so that the weights fit them.
constexpr double kFrozenNormRate = 0.12;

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

// Draws bundles ahead of need, on other threads, and hands them over in the order of their seeds.
class Feeder {
 public:
  Feeder(const Stock& stock, std::uint64_t first_seed) : stock_(stock), seed_(first_seed) {}

  std::vector<Bundle> take(int count) {
    std::vector<Bundle> bundles;
    while (count_of(ahead_) < 2 * count) {
      ahead_.push_back(std::async(
          std::launch::async, [this, seed = seed_++] { return draw_bundle(stock_.training, stock_.typefaces, seed); }));
    }
    for (; count > 0; --count, ahead_.pop_front()) bundles.push_back(ahead_.front().get());
    return bundles;
  }

 private:
  const Stock& stock_;
  std::uint64_t seed_;
  std::deque<std::future<Bundle>> ahead_;
};

class Run {
 public:
  explicit Run(const TrainOptions& options)
      : options_(options),
        stock_(load_stock(options.stock)),
        checkpoint_(load_or_empty(options.checkpoint)),
        weights_(checkpoint_, device_for(options.device)),
        precision_(precision_for(weights_.device())),
        optimizer_(weights_, load_or_empty(beside(".optimizer")), precision_),
        feeder_(stock_, checkpoint_.strips / kBundleStrips) {
    const bool gpu = weights_.device().is_cuda();
    bundles_ = std::max(1, (options.strips > 0 ? options.strips : gpu ? 128 : 8 * core_count()) / kBundleStrips);
    shards_ = gpu ? 1 : std::clamp(bundles_ / 2, 1, core_count());
  }

  std::int64_t steps() const { return checkpoint_.steps; }
  std::int64_t strips() const { return checkpoint_.strips; }

  // On a CPU, each core takes its own share of the batch: that wastes less than splitting each small operation.
  // A GPU is driven from one thread, because cuDNN keeps its tuning for each thread.
  Tally step(double rate, bool frozen_norm) {
    const std::vector<Bundle> bundles = feeder_.take(bundles_);
    std::vector<std::vector<at::Tensor>> gradients(shards_);
    std::vector<Tally> tallies(shards_);
    parallel_for(shards_, shards_, [&](int shard) {
      at::init_num_threads();
      TorchOps ops{weights_, precision_,
                   frozen_norm  ? Statistics::stored
                   : shard == 0 ? Statistics::batch_and_store
                                : Statistics::batch};
      const std::span share(bundles.begin() + shard * bundles_ / shards_,
                            bundles.begin() + (shard + 1) * bundles_ / shards_);
      gradients[shard] = torch::autograd::grad(
          {loss_of(ops, share, tallies[shard], std::max(1, core_count() / shards_ / 2)) / shards_},
          optimizer_.parameters());
    });
    for (int shard = 1; shard < shards_; ++shard) {
      at::_foreach_add_(gradients[0], gradients[shard]);
      tallies[0] += tallies[shard];
    }
    optimizer_.step(gradients[0], rate, shards_);
    ++checkpoint_.steps;
    checkpoint_.strips += static_cast<std::int64_t>(bundles_) * kBundleStrips;
    return tallies[0];
  }

  Tally test() {
    if (stock_.held_out.empty()) return {};
    std::vector<Tally> tallies(kHeldOutBundles);
    parallel_for(kHeldOutBundles, shards_, [&](int index) {
      at::init_num_threads();
      const at::NoGradGuard untracked;
      TorchOps ops{weights_, precision_};
      loss_of(ops, std::array{draw_bundle(stock_.held_out, stock_.typefaces, index)}, tallies[index], 1);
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
  std::filesystem::path beside(const char* extension) const { return options_.checkpoint.string() + extension; }

  const TrainOptions& options_;
  Stock stock_;
  Checkpoint checkpoint_;
  Weights weights_;
  at::ScalarType precision_;
  Optimizer optimizer_;
  Feeder feeder_;
  int bundles_ = 1;
  int shards_ = 1;
};

}  // namespace

void train(const TrainOptions& options, const std::atomic<bool>& stop,
           const std::function<void(const Progress&)>& report) {
  at::set_num_threads(1);
  at::globalContext().setBenchmarkCuDNN(true);
  const auto started = std::chrono::steady_clock::now();
  const auto elapsed = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  };
  Run run(options);
  run.save();  // Fail now if the checkpoint cannot be written.
  const std::int64_t first_step = run.steps();
  std::int64_t reported_strips = run.strips();
  double saved = 0;
  Progress progress;
  progress.seconds = elapsed();
  for (bool last = false; !last;) {
    const double share =
        std::lerp(options.rates[0], options.rates[1], std::min(1.0, elapsed() / (60 * options.minutes)));
    progress.rate = kPeakRate * share * std::min(1.0, static_cast<double>(run.steps() - first_step + 1) / kWarmUpSteps);
    progress.training += run.step(progress.rate, share < kFrozenNormRate && run.steps() > 1000);
    const double now = elapsed();
    last = stop || now >= 60 * options.minutes;
    if (!last && now < progress.seconds + kReportSeconds) continue;
    if (last || now >= saved + kSaveSeconds) {
      run.save();
      progress.held_out = run.test();
      saved = now;
    }
    progress.strips_per_second = static_cast<double>(run.strips() - reported_strips) / (now - progress.seconds);
    progress.seconds = now;
    progress.steps = run.steps();
    run.log("training", progress.training, progress.rate);
    run.log("held_out", progress.held_out, progress.rate);
    report(progress);
    progress.training = progress.held_out = {};
    reported_strips = run.strips();
  }
}

}  // namespace primavista
