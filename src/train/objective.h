#pragma once

#include <span>

#include "train/tally.h"
#include "train/targets.h"
#include "train/torch_ops.h"

namespace primavista {

Spotted<at::Tensor> spot(TorchOps& ops, std::span<const Bundle> bundles);

// Runs the transformer on each bundle's tokens. `threads` prepare its inputs.
Interpreted<at::Tensor> interpret(TorchOps& ops, std::span<const Bundle> bundles, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Label>>& tokens, int threads);

// Runs both networks. Returns the loss for each bundle, on average, and adds to `tally`.
at::Tensor loss_of(TorchOps& ops, std::span<const Bundle> bundles, Tally& tally, int threads);

}  // namespace primavista
