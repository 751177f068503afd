// The line reader, over the same operations as network.h.
#pragma once

#include "network/network.h"
#include "symbols/lettering.h"

namespace primavista {

// From cells [line][kLineChannels][row][frame] to logits [line][token][2 * kFrameLogits], which is
// [line][frame][kFrameLogits]. `angles` and `bias` are as for interpreter().
template <class Ops, class Tensor>
Tensor line_reader(Ops& ops, const Tensor& cells, const Tensor& angles, const Tensor& bias) {
  constexpr int kFine = 48, kCoarse = 96, kLayers = 3;
  const Tensor fine = ops.conv("fine.b", ops.conv("fine.a", cells, kFine, 3, 1), kFine, 3, 1);
  Tensor coarse = ops.conv("coarse", fine, kCoarse, 3, 2);
  for (int i = 0; i < 3; ++i) coarse = residual(ops, concat("coarse.block", i), coarse, kCoarse);
  const Tensor read = transformer(Projector(ops, angles), ops.columns(coarse), bias, kLayers);
  return ops.linear("classes", read, 2 * kFrameLogits, Start::zero);
}

}  // namespace primavista
