#include "platform/onnx_networks.h"

#include <mutex>

#include "base/archive.h"
#include "platform/graph.h"
#include "words/line_network.h"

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

class OnnxLineNetwork : public LineNetwork {
 public:
  explicit OnnxLineNetwork(const std::filesystem::path& path)
      : graph_(checked_graph(load_archive<WordsModelFile>(path).graph, path)) {}

  std::vector<float> read(std::span<const std::uint8_t> cells, std::span<const float> angles,
                          std::span<const float> bias) const override {
    const std::int64_t tokens = count_of(angles) / kHeadWidth;
    auto outputs = graph_->run({{"cells", cells, {1, kLineRows, 2 * tokens, kLineChannels}},
                                {"angles", angles, {1, 1, tokens, kHeadWidth}},
                                {"bias", bias, {1, 1, tokens, tokens}}},
                               {"logits"});
    return checked(outputs[0], 2 * tokens * kFrameLogits);
  }

 private:
  std::unique_ptr<Graph> graph_;
};

class OnnxNetworks : public Networks {
 public:
  OnnxNetworks(const ModelFile& model, const std::filesystem::path& path, std::filesystem::path words)
      : spotter_(checked_graph(model.spotter, path)),
        interpreter_(checked_graph(model.interpreter, path)),
        words_(std::move(words)) {}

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

  const LineNetwork* line_reader() const override {
    const std::scoped_lock lock(opening_);
    if (!line_reader_ && !words_.empty()) line_reader_ = std::make_unique<OnnxLineNetwork>(words_);
    return line_reader_.get();
  }

 private:
  std::unique_ptr<Graph> spotter_, interpreter_;
  std::filesystem::path words_;
  mutable std::mutex opening_;
  mutable std::unique_ptr<LineNetwork> line_reader_;
};

}  // namespace

std::unique_ptr<Networks> load_networks(const std::filesystem::path& model, const std::filesystem::path& words) {
  return std::make_unique<OnnxNetworks>(load_archive<ModelFile>(model), model, words);
}

}  // namespace primavista
