#include "export/export.h"

#include <ATen/core/grad_mode.h>

#include "base/archive.h"
#include "export/onnx_ops.h"
#include "reader/networks.h"
#include "train/objective.h"

namespace primavista {
namespace {

std::map<std::string, float> calibrate(Weights& weights, const Stock& stock) {
  constexpr int kBundles = 12;
  const at::NoGradGuard untracked;
  std::map<std::string, float> peaks;
  TorchOps ops{weights, at::kFloat, Statistics::stored, &peaks};
  for (int seed = 0; seed < kBundles; ++seed) {
    spot(ops, batch_of({draw_bundle(stock.training, stock.typefaces, seed)}));
  }
  return peaks;
}

std::string spotter_graph(OnnxOps&& ops) {
  const auto cells = ops.input("cells", {1, kRows, -1, kCellChannels}, onnx::TensorProto::UINT8);
  const auto spotted = spotter(ops, ops.transpose(cells, {0, 3, 1, 2}));
  ops.output("heat", spotted.heat);
  for (int level = 0; level < kLevelCount; ++level) {
    ops.output(concat("features", level), ops.transpose(spotted.features[level], {0, 2, 3, 1}));
  }
  return ops.finish();
}

std::string interpreter_graph(OnnxOps&& ops) {
  const auto tokens = ops.input("tokens", {1, -1, kTokenWidth});
  const auto angles = ops.input("angles", {1, 1, -1, kHeadWidth});
  const auto read = interpreter(ops, tokens, angles, ops.input("bias", {1, 1, -1, -1}));
  ops.output("logits", read.logits);
  ops.output("links", read.links);
  return ops.finish();
}

}  // namespace

void export_model(const std::filesystem::path& stock, const std::filesystem::path& checkpoint,
                  const std::filesystem::path& model) {
  Weights weights(load_archive<Checkpoint>(checkpoint), at::kCPU);
  const std::map<std::string, float> peaks = calibrate(weights, load_stock(stock));
  const std::vector<NamedArray> arrays = arrays_of(weights.all());
  save_archive(model, ModelFile{spotter_graph({arrays, peaks}), interpreter_graph({arrays, peaks})});
}

}  // namespace primavista
