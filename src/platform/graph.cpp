#include "platform/graph.h"

#include <onnxruntime_cxx_api.h>

namespace primavista {
namespace {

template <class T>
Ort::Value tensor_of(std::span<const T> values, const std::vector<std::int64_t>& shape) {
  const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor(memory, const_cast<T*>(values.data()), values.size(), shape.data(), shape.size());
}

Ort::SessionOptions options() {
  Ort::SessionOptions result;
  result.SetIntraOpNumThreads(1).DisableMemPattern();
  return result;
}

class NativeGraph : public Graph {
 public:
  explicit NativeGraph(const std::string& onnx) : session_(environment_, onnx.data(), onnx.size(), options()) {}

  std::vector<std::vector<float>> run(const std::vector<Input>& inputs,
                                      const std::vector<const char*>& outputs) const override {
    std::vector<const char*> names;
    std::vector<Ort::Value> tensors;
    for (const Input& input : inputs) {
      names.push_back(input.name);
      tensors.push_back(std::visit([&](auto values) { return tensor_of(values, input.shape); }, input.values));
    }
    std::vector<std::vector<float>> results;
    for (const Ort::Value& tensor :
         session_.Run({}, names.data(), tensors.data(), tensors.size(), outputs.data(), outputs.size())) {
      const auto* values = tensor.GetTensorData<float>();
      results.emplace_back(values, values + tensor.GetTensorTypeAndShapeInfo().GetElementCount());
    }
    return results;
  }

 private:
  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL, "primavista"};
  mutable Ort::Session session_;  // Run() is safe on many threads, though not declared const.
};

}  // namespace

std::unique_ptr<Graph> open_graph(const std::string& onnx) {
  try {
    return std::make_unique<NativeGraph>(onnx);
  } catch (const Ort::Exception&) {
    return nullptr;
  }
}

}  // namespace primavista
