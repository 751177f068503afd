// The two networks, written once. `Ops` is LibTorch when training and an ONNX recorder when exporting.
// A weight is known by its name, so that a checkpoint still loads after layers or heads are added.
#pragma once

#include <array>
#include <string>

#include "base/text.h"
#include "symbols/tokens.h"

namespace primavista {

// How a layer's weights begin. A layer that begins at zero can join a trained network without disturbing it.
enum class Start : std::uint8_t { random, zero };

template <class Tensor>
struct Spotted {
  Tensor heat;                               // [strip][family][row][column], logits.
  std::array<Tensor, kLevelCount> features;  // [strip][channel][row][column]
};

template <class Ops, class Tensor>
Tensor residual(Ops& ops, const std::string& name, const Tensor& x, int channels) {
  const Tensor inner = ops.conv(name + ".a", x, channels, 3, 1);
  return ops.sum(name, x, ops.conv(name + ".b", inner, channels, 3, 1, Start::zero));
}

// A small U-Net over cells [strip][kCellChannels][row][column]. conv() includes batch norm and ReLU.
template <class Ops, class Tensor>
Spotted<Tensor> spotter(Ops& ops, const Tensor& cells) {
  const auto [fine, middle, coarse] = kLevelChannels;
  const auto merge = [&](const std::string& name, const Tensor& below, const Tensor& beside, int channels) {
    const Tensor raised = ops.upsample(ops.conv(name + ".narrow", below, channels, 1, 1));
    return ops.conv(name + ".blend", ops.sum(name, beside, raised), channels, 3, 1);
  };
  const Tensor down0 = ops.conv("down0.b", ops.conv("down0.a", cells, fine, 3, 1), fine, 3, 1);
  const Tensor down1 = residual(ops, "down1.block", ops.conv("down1", down0, middle, 3, 2), middle);
  Tensor down2 = ops.conv("down2", down1, coarse, 3, 2);
  for (int i = 0; i < 4; ++i) down2 = residual(ops, concat("down2.block", i), down2, coarse);
  const Tensor up1 = residual(ops, "up1.block", merge("up1", down2, down1, middle), middle);
  const Tensor up0 = merge("up0", up1, down0, fine);
  return {ops.heat("heat", up0, kFamilyCount), {up0, up1, down2}};
}

template <class Tensor>
struct Interpreted {
  Tensor logits;  // [system][token][kLogitCount]
  Tensor links;   // [system][link][token][token], logits.
};

// Projects tokens into attention heads, with or without their rotary position codes.
template <class Ops, class Tensor>
struct Projector {
  Ops& ops;
  Tensor cos, sin;

  Projector(Ops& operations, const Tensor& angles) : ops(operations), cos(ops.cos(angles)), sin(ops.sin(angles)) {}

  Tensor plain(const std::string& name, const Tensor& x, int count = kAttentionHeads) const {
    return ops.split_heads(ops.linear(name, x, count * kHeadWidth, Start::random), count);
  }
  Tensor placed(const std::string& name, const Tensor& x, int count = kAttentionHeads) const {
    const Tensor heads = plain(name, x, count);
    return ops.add(ops.multiply(heads, cos), ops.multiply(ops.swap_halves(heads), sin));
  }
};

// A pre-norm transformer. tokens: [sequence][token][any width]; bias: [sequence][1][token][token].
template <class Ops, class Tensor>
Tensor transformer(const Projector<Ops, Tensor>& heads, const Tensor& tokens, const Tensor& bias, int layers) {
  constexpr int kWidth = kAttentionHeads * kHeadWidth, kHidden = 2 * kWidth;
  Ops& ops = heads.ops;
  const auto feed = [&](const std::string& name, const Tensor& x) {
    const Tensor hidden = ops.gelu(ops.linear(name + ".in", ops.norm(name + ".norm", x), kHidden, Start::random));
    return ops.add(x, ops.linear(name + ".out", hidden, kWidth, Start::zero));
  };
  Tensor x = feed("embed.feed", ops.norm("embed.norm", ops.linear("embed", tokens, kWidth, Start::random)));
  for (int layer = 0; layer < layers; ++layer) {
    const std::string name = concat("layer", layer);
    const Tensor y = ops.norm(name + ".norm", x);
    const Tensor query = heads.placed(name + ".query", y), key = heads.placed(name + ".key", y);
    const Tensor gathered = ops.merge_heads(ops.attend(query, key, heads.plain(name + ".value", y), bias));
    x = feed(name + ".feed", ops.add(x, ops.linear(name + ".out", gathered, kWidth, Start::zero)));
  }
  return ops.norm("final.norm", x);
}

// Reads one system's spotted symbols. tokens: [system][token][kTokenWidth]; angles: [system][1][token][kHeadWidth].
template <class Ops, class Tensor>
Interpreted<Tensor> interpreter(Ops& ops, const Tensor& tokens, const Tensor& angles, const Tensor& bias) {
  constexpr int kLayers = 6;
  const Projector heads(ops, angles);
  const Tensor x = transformer(heads, tokens, bias, kLayers);
  const Tensor from = heads.placed("link.from", x, kLinkCount), to = heads.placed("link.to", x, kLinkCount);
  return {ops.linear("classes", x, kLogitCount, Start::zero), ops.affinity(from, to)};
}

}  // namespace primavista
