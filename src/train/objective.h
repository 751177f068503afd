#pragma once

#include <span>

#include "train/lesson.h"
#include "train/targets.h"

namespace primavista {

// Bundles, with their cells and heat on the device.
struct Batch {
  std::vector<Bundle> bundles;
  at::Tensor cells;
  at::Tensor heat;
};
Batch batch_of(std::vector<Bundle> bundles, at::Device device = at::kCPU);

Spotted<at::Tensor> spot(TorchOps& ops, const Batch& batch);

// Runs the transformer on each bundle's tokens. `threads` prepare its inputs.
Interpreted<at::Tensor> interpret(TorchOps& ops, std::span<const Bundle> bundles, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Label>>& tokens, int threads);

// Runs both networks. Returns the loss for each bundle, on average, and adds to `tally`.
at::Tensor loss_of(TorchOps& ops, const Batch& batch, Tally& tally, int threads);

class MusicLesson : public Lesson {
 public:
  MusicLesson(Stock stock, std::vector<Sample> specimens)
      : stock_(std::move(stock)), specimens_(std::move(specimens)) {}

  void blank_pass(TorchOps& ops) const override { blank_music_pass(ops); }
  int usual_count(at::Device device) const override { return device.is_cuda() ? 192 : 8; }
  Exercise draw(Split split, std::int64_t first, int count, at::Device device) const override;

 private:
  Stock stock_;
  std::vector<Sample> specimens_;
};

}  // namespace primavista
