#pragma once

#include <ATen/ATen.h>

#include <map>
#include <string>

#include "network/checkpoint.h"
#include "network/network.h"

namespace primavista {

using TensorMap = std::map<std::string, at::Tensor>;

TensorMap tensors_of(const Checkpoint& checkpoint, at::Device device);
std::vector<NamedArray> arrays_of(const TensorMap& tensors);

struct TorchOps;

// Runs the spotter and the interpreter once, on nothing.
void blank_music_pass(TorchOps& ops);

// The networks' weights. Those that a checkpoint lacks are made new; those that have grown keep what fits.
class Weights {
 public:
  // `blank_pass` must ask for every weight.
  Weights(const Checkpoint& checkpoint, at::Device device,
          const std::function<void(TorchOps&)>& blank_pass = blank_music_pass);

  const TensorMap& all() const { return tensors_; }
  at::Device device() const { return device_; }

  // A new weight is normally distributed. After construction this only looks up, so threads may share it.
  const at::Tensor& get(const std::string& name, at::IntArrayRef shape, double mean, double deviation,
                        bool learned = true);

 private:
  at::Device device_;
  TensorMap stored_;
  TensorMap tensors_;
};

// Which statistics batch norm uses.
enum class Statistics : std::uint8_t { stored, batch, batch_and_store };

// The operations of network.h, run by LibTorch.
struct TorchOps {
  using Tensor = at::Tensor;

  Weights& weights;
  at::ScalarType precision = at::kFloat;
  Statistics statistics = Statistics::stored;
  std::map<std::string, float>* peaks = nullptr;  // If set, gathers how high each of the spotter's maps goes.

  Tensor conv(const std::string& name, const Tensor& x, int channels, int kernel, int stride,
              Start start = Start::random);
  Tensor heat(const std::string& name, const Tensor& x, int channels);
  Tensor sum(const std::string& name, const Tensor& a, const Tensor& b) const { return observed(name + ".sum", a + b); }
  static Tensor upsample(const Tensor& x) { return at::upsample_nearest2d(x, {2 * x.size(2), 2 * x.size(3)}); }
  // From maps to tokens: [line][column][row and channel].
  static Tensor columns(const Tensor& x) { return x.permute({0, 3, 2, 1}).flatten(2); }

  Tensor linear(const std::string& name, const Tensor& x, int width, Start start);
  Tensor norm(const std::string& name, const Tensor& x);
  static Tensor add(const Tensor& a, const Tensor& b) { return a + b; }
  static Tensor multiply(const Tensor& a, const Tensor& b) { return a * b; }
  static Tensor gelu(const Tensor& x) { return at::gelu(x); }
  Tensor cos(const Tensor& x) const { return x.cos().to(precision); }
  Tensor sin(const Tensor& x) const { return x.sin().to(precision); }
  static Tensor split_heads(const Tensor& x, int count) { return x.unflatten(2, {count, kHeadWidth}).transpose(1, 2); }
  static Tensor merge_heads(const Tensor& x) { return x.transpose(1, 2).flatten(2); }
  static Tensor swap_halves(const Tensor& x) { return x.roll(kHeadWidth / 2, 3); }
  static Tensor affinity(const Tensor& a, const Tensor& b) {
    return at::matmul(a * std::pow(kHeadWidth, -0.5), b.transpose(2, 3));
  }
  Tensor attend(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& bias) const {
    return at::scaled_dot_product_attention(query, key, value, bias.to(precision));
  }

  Tensor observed(const std::string& name, Tensor x) const;
};

}  // namespace primavista
