#include "train/torch_ops.h"

#include <ATen/CPUGeneratorImpl.h>

namespace primavista {

TensorMap tensors_of(const Checkpoint& checkpoint, at::Device device) {
  TensorMap tensors;
  for (const NamedArray& array : checkpoint.arrays)
    tensors[array.name] = at::tensor(array.values).view(array.shape).to(device);
  return tensors;
}

std::vector<NamedArray> arrays_of(const TensorMap& tensors) {
  std::vector<NamedArray> arrays;
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    const float* values = plain.const_data_ptr<float>();
    arrays.push_back({name, plain.sizes().vec(), {values, values + plain.numel()}});
  }
  return arrays;
}

void blank_music_pass(TorchOps& ops) {
  const auto blank = [&](at::IntArrayRef shape) { return at::zeros(shape, at::TensorOptions(ops.weights.device())); };
  spotter(ops, blank({1, kCellChannels, kRows, 8}));
  interpreter(ops, blank({1, 8, kTokenWidth}), blank({1, 1, 8, kHeadWidth}), blank({1, 1, 8, 8}));
}

Weights::Weights(const Checkpoint& checkpoint, at::Device device, const std::function<void(TorchOps&)>& blank_pass)
    : device_(device), stored_(tensors_of(checkpoint, at::kCPU)) {
  TorchOps ops{*this};
  blank_pass(ops);
  stored_.clear();
}

const at::Tensor& Weights::get(const std::string& name, at::IntArrayRef shape, double mean, double deviation,
                               bool learned) {
  if (const auto known = tensors_.find(name); known != tensors_.end()) return known->second;
  const at::Tensor fresh =
      at::randn(shape, at::detail::createCPUGenerator(std::hash<std::string>()(name))) * deviation + mean;
  if (const auto old = stored_.find(name); old != stored_.end()) {
    at::Tensor from = old->second, to = fresh;
    for (int axis = 0; axis < fresh.dim(); ++axis) {
      const std::int64_t size = std::min(from.size(axis), to.size(axis));
      from = from.narrow(axis, 0, size);
      to = to.narrow(axis, 0, size);
    }
    to.copy_(from);
  }
  return tensors_[name] = fresh.to(device_).set_requires_grad(learned);
}

at::Tensor TorchOps::conv(const std::string& name, const Tensor& x, int channels, int kernel, int stride, Start start) {
  const double deviation = std::pow(x.size(1) * kernel * kernel, -0.5);
  const Tensor& weight = weights.get(name + ".weight", {channels, x.size(1), kernel, kernel}, 0, deviation);
  const Tensor y =
      at::conv2d(x, weight.to(precision, false, false, at::MemoryFormat::ChannelsLast), {}, stride, kernel / 2);
  // ReLU passes no gradient at exactly zero.
  const Tensor &gain = weights.get(name + ".gain", {channels}, start == Start::zero ? 0 : 1, 0),
               &bias = weights.get(name + ".bias", {channels}, start == Start::zero ? 1e-4 : 0, 0);
  Tensor mean = weights.get(name + ".mean", {channels}, 0, 0, false);
  Tensor variance = weights.get(name + ".variance", {channels}, 1, 0, false);
  if (statistics == Statistics::batch) mean = variance = Tensor();
  return observed(
      name, at::batch_norm(y, gain, bias, mean, variance, statistics != Statistics::stored, 0.02, kNormEpsilon, true)
                .relu_());
}

at::Tensor TorchOps::heat(const std::string& name, const Tensor& x, int channels) {
  constexpr double kRarity = -5;  // Nearly every cell is empty.
  const Tensor& weight = weights.get(name + ".weight", {channels, x.size(1), 1, 1}, 0, 0.01);
  return at::conv2d(x, weight.to(precision), weights.get(name + ".bias", {channels}, kRarity, 0).to(precision));
}

at::Tensor TorchOps::linear(const std::string& name, const Tensor& x, int width, Start start) {
  const Tensor& weight =
      weights.get(name + ".weight", {width, x.size(2)}, 0, start == Start::zero ? 0 : std::pow(x.size(2), -0.5));
  return at::linear(x.to(precision), weight.to(precision), weights.get(name + ".bias", {width}, 0, 0).to(precision));
}

at::Tensor TorchOps::norm(const std::string& name, const Tensor& x) {
  const std::int64_t width = x.size(2);
  return at::layer_norm(x.to(at::kFloat), {width}, weights.get(name + ".gain", {width}, 1, 0),
                        weights.get(name + ".bias", {width}, 0, 0), kNormEpsilon);
}

at::Tensor TorchOps::observed(const std::string& name, Tensor x) const {
  if (peaks)
    (*peaks)[name] =
        std::max((*peaks)[name], std::get<0>(x.flatten().topk(1 + x.numel() / 200000)).min().item<float>());
  return x;
}

}  // namespace primavista
