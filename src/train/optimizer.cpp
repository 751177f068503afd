#include "train/optimizer.h"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>

#include "base/parallel.h"

namespace primavista {
namespace {

constexpr double kMomentum = 0.95, kAdamFirst = 0.9, kAdamSecond = 0.99, kWeightDecay = 0.05, kLargestNorm = 4;

// Brings every singular value of each matrix near 1, by Newton-Schulz steps.
at::Tensor orthogonalize(const at::Tensor& matrices, at::ScalarType precision) {
  const bool tall = matrices.size(1) > matrices.size(2);
  at::Tensor x = (matrices / (matrices.square().sum({1, 2}, true).sqrt() + 1e-12)).to(precision);
  if (tall) x = x.transpose(1, 2).contiguous();
  for (int i = 0; i < 5; ++i) {
    const at::Tensor gram = at::bmm(x, x.transpose(1, 2));
    x = at::bmm(at::bmm(gram, gram).mul_(2.0315).add_(gram, -4.775), x).add_(x, 3.4445);
  }
  return (tall ? x.transpose(1, 2) : x).to(at::kFloat, false, true, at::MemoryFormat::Contiguous);
}

}  // namespace

Optimizer::Optimizer(const Weights& weights, const Checkpoint& state, at::ScalarType precision)
    : precision_(precision), steps_(state.steps), moments_(tensors_of(state, weights.device())) {
  std::map<std::string, std::vector<int>> members;
  for (const auto& [name, tensor] : weights.all()) {
    if (!tensor.requires_grad()) continue;
    const bool hidden = tensor.dim() > 1 && !name.starts_with("heat") && !name.starts_with("classes");
    members[hidden ? concat("muon", tensor.sizes()) : "adam"].push_back(count_of(parameters_));
    parameters_.push_back(tensor);
  }
  for (const auto& [name, indices] : members) {
    groups_.push_back({name, indices});
    std::int64_t size = 0;
    for (const int index : indices) size += parameters_[index].numel();
    for (const std::string& moment : name == "adam" ? std::vector{name, name + ".square"} : std::vector{name}) {
      if (moments_.contains(moment) && moments_[moment].numel() == size) continue;
      moments_[moment] = at::zeros({size}, at::TensorOptions(weights.device()));
      if (name == "adam") steps_ = 0;
    }
  }
}

at::Tensor Optimizer::muon(const Group& group, const at::Tensor& gradient) {
  const at::Tensor& momentum = moments_.at(group.name).lerp_(gradient, 1 - kMomentum);
  const at::Tensor ahead =
      gradient.lerp(momentum, kMomentum).view({count_of(group.members), parameters_[group.members[0]].size(0), -1});
  return orthogonalize(ahead, precision_).mul_(0.2 * std::sqrt(std::max(ahead.size(1), ahead.size(2)))).flatten();
}

at::Tensor Optimizer::adam(const at::Tensor& gradient) {
  const at::Tensor mean = moments_.at("adam").lerp_(gradient, 1 - kAdamFirst) / (1 - std::pow(kAdamFirst, steps_));
  const at::Tensor square =
      moments_.at("adam.square").lerp_(gradient.square(), 1 - kAdamSecond) / (1 - std::pow(kAdamSecond, steps_));
  return mean / (square.sqrt() + 1e-8);
}

void Optimizer::step(const std::vector<at::Tensor>& gradients, double rate, int threads) {
  const auto norm = at::stack(at::_foreach_norm(gradients)).norm().item<double>();
  if (!std::isfinite(norm)) return;
  ++steps_;
  parallel_for(count_of(groups_), threads, [&](int index) {
    at::init_num_threads();
    const at::NoGradGuard untracked;
    const Group& group = groups_[index];
    std::vector<at::Tensor> parameters, pieces;
    std::vector<std::int64_t> sizes;
    for (const int member : group.members) {
      parameters.push_back(parameters_[member].view(-1));
      pieces.push_back(gradients[member].flatten());
      sizes.push_back(parameters.back().numel());
    }
    const at::Tensor gradient = at::cat(pieces).mul_(std::min(1.0, kLargestNorm / norm));
    const bool matrices = group.name != "adam";
    if (matrices) at::_foreach_mul_(parameters, 1 - rate * kWeightDecay);
    at::_foreach_add_(parameters, (matrices ? muon(group, gradient) : adam(gradient)).split_with_sizes(sizes), -rate);
  });
}

}  // namespace primavista
