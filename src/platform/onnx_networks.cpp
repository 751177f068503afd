#include "platform/onnx_networks.h"

#include <onnxruntime_cxx_api.h>

#include "base/archive.h"

namespace primavista {
namespace {

template <class T>
Ort::Value tensor_of(std::span<const T> values, const std::vector<std::int64_t>& shape) {
  const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor(memory, const_cast<T*>(values.data()), values.size(), shape.data(), shape.size());
}

std::vector<float> values_of(const Ort::Value& tensor, std::size_t expected) {
  if (tensor.GetTensorTypeAndShapeInfo().GetElementCount() != expected)
    throw Error("The model does not match this release.");
  const auto* values = tensor.GetTensorData<float>();
  return {values, values + expected};
}

class OnnxNetworks : public Networks {
 public:
  explicit OnnxNetworks(const ModelFile& model)
      : spotter_(open(model.spotter)), interpreter_(open(model.interpreter)) {}

  Maps spot(std::span<const std::uint8_t> cells) const override {
    constexpr std::array kInputs = {"cells"};
    constexpr std::array kOutputs = {"heat", "features0", "features1", "features2"};
    const Ort::Value input = tensor_of(cells, {1, kRows, count_of(cells) / (kRows * kCellChannels), kCellChannels});
    const auto outputs = spotter_.Run({}, kInputs.data(), &input, 1, kOutputs.data(), kOutputs.size());
    const std::size_t count = cells.size() / kCellChannels;
    Maps maps{values_of(outputs[0], count * kFamilyCount), {}};
    for (int level = 0; level < kLevelCount; ++level) {
      maps.features[level] = values_of(outputs[level + 1], (count >> (2 * level)) * kLevelChannels[level]);
    }
    return maps;
  }

  Answers interpret(std::span<const float> tokens, const Geometry& geometry) const override {
    constexpr std::array kInputs = {"tokens", "angles", "bias"};
    constexpr std::array kOutputs = {"logits", "links"};
    const std::int64_t count = count_of(tokens) / kTokenWidth;
    const std::array inputs = {tensor_of(tokens, {1, count, kTokenWidth}),
                               tensor_of<float>(geometry.angles, {1, 1, count, kHeadWidth}),
                               tensor_of<float>(geometry.bias, {1, 1, count, count})};
    const auto outputs =
        interpreter_.Run({}, kInputs.data(), inputs.data(), inputs.size(), kOutputs.data(), kOutputs.size());
    return {values_of(outputs[0], count * kLogitCount), values_of(outputs[1], kLinkCount * count * count)};
  }

 private:
  Ort::Session open(const std::string& graph) const {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).DisableMemPattern();
    return {environment_, graph.data(), graph.size(), options};
  }

  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "primavista"};
  mutable Ort::Session spotter_, interpreter_;  // Run() is safe on many threads, though not declared const.
};

}  // namespace

std::unique_ptr<Networks> load_networks(const std::filesystem::path& model) {
  try {
    return std::make_unique<OnnxNetworks>(load_archive<ModelFile>(model));
  } catch (const Ort::Exception&) {
    throw Error(concat("Cannot use ", model.string(), " as a primavista model: it is damaged."));
  }
}

}  // namespace primavista
