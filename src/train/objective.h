#pragma once

#include <span>

#include "train/tally.h"
#include "train/targets.h"
#include "train/torch_ops.h"

namespace primavista {

// Runs both networks over the bundles. Returns the loss for each bundle, on average, and adds to `tally`.
at::Tensor loss_of(TorchOps& ops, std::span<const Bundle> bundles, Tally& tally);

// Cells as the spotter takes them.
at::Tensor cell_tensor(const TorchOps& ops, std::span<const std::uint8_t> cells, int columns);

// Runs the transformer on each sequence of spots. strips[i][j] is the strip of `spotted` that spots[i][j] lies on.
Interpreted<at::Tensor> interpret(TorchOps& ops, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Spot>>& spots, const std::vector<std::vector<int>>& strips);

}  // namespace primavista
