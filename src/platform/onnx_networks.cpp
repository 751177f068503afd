#include "platform/onnx_networks.h"

#include "base/archive.h"
#include "platform/graph.h"

namespace primavista {
namespace {

std::unique_ptr<Graph> checked_graph(const std::string& onnx, const std::filesystem::path& model) {
  std::unique_ptr<Graph> graph = open_graph(onnx);
  if (!graph) throw Error(concat("Cannot use ", model.string(), " as a primavista model: it is damaged."));
  return graph;
}

std::vector<float> checked(std::vector<float>& values, std::size_t expected) {
  if (values.size() != expected) throw Error("The model does not match this release.");
  return std::move(values);
}

class OnnxNetworks : public Networks {
 public:
  OnnxNetworks(const ModelFile& model, const std::filesystem::path& path)
      : spotter_(checked_graph(model.spotter, path)), interpreter_(checked_graph(model.interpreter, path)) {}

  Maps spot(std::span<const std::uint8_t> cells) const override {
    auto outputs =
        spotter_->run({{"cells", cells, {1, kRows, count_of(cells) / (kRows * kCellChannels), kCellChannels}}},
                      {"heat", "features0", "features1", "features2"});
    const std::size_t count = cells.size() / kCellChannels;
    Maps maps{checked(outputs[0], count * kFamilyCount), {}};
    for (int level = 0; level < kLevelCount; ++level) {
      maps.features[level] = checked(outputs[level + 1], (count >> (2 * level)) * kLevelChannels[level]);
    }
    return maps;
  }

  Answers interpret(std::span<const float> tokens, const Geometry& geometry) const override {
    const std::int64_t count = count_of(tokens) / kTokenWidth;
    auto outputs = interpreter_->run({{"tokens", tokens, {1, count, kTokenWidth}},
                                      {"angles", geometry.angles, {1, 1, count, kHeadWidth}},
                                      {"bias", geometry.bias, {1, 1, count, count}}},
                                     {"logits", "links"});
    return {checked(outputs[0], count * kLogitCount), checked(outputs[1], kLinkCount * count * count)};
  }

 private:
  std::unique_ptr<Graph> spotter_, interpreter_;
};

}  // namespace

std::unique_ptr<Networks> load_networks(const std::filesystem::path& model) {
  return std::make_unique<OnnxNetworks>(load_archive<ModelFile>(model), model);
}

}  // namespace primavista
