#pragma once

#include "train/torch_ops.h"

namespace primavista {

// Muon for the hidden matrices (Jordan 2024; scaled as in Liu et al. 2025, "Muon is Scalable"), Adam for the rest.
class Optimizer {
 public:
  // `state` is from an earlier run, or empty.
  Optimizer(const Weights& weights, const Checkpoint& state, at::ScalarType precision);

  const std::vector<at::Tensor>& parameters() const { return parameters_; }

  // One gradient for each parameter. A step whose gradient is not finite is skipped.
  void step(const std::vector<at::Tensor>& gradients, double rate, int threads);

  Checkpoint state() const { return {steps_, 0, arrays_of(moments_)}; }

 private:
  // Parameters that are updated together: matrices of one shape, or everything that Adam handles.
  struct Group {
    std::string name;
    std::vector<int> members;
  };

  at::Tensor muon(const Group& group, const at::Tensor& gradient);
  at::Tensor adam(const at::Tensor& gradient);

  at::ScalarType precision_;
  std::int64_t steps_;
  std::vector<at::Tensor> parameters_;
  std::vector<Group> groups_;
  TensorMap moments_;
};

}  // namespace primavista
