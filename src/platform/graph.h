// All that is asked of ONNX Runtime. The browser app has its own open_graph().
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace primavista {

class Graph {
 public:
  struct Input {
    const char* name;
    std::variant<std::span<const std::uint8_t>, std::span<const float>> values;
    std::vector<std::int64_t> shape;
  };

  virtual ~Graph() = default;

  // The named outputs, which are floats. It uses the calling thread alone, and any number may call at once.
  virtual std::vector<std::vector<float>> run(const std::vector<Input>& inputs,
                                              const std::vector<const char*>& outputs) const = 0;
};

// Null if the bytes are not an ONNX model.
std::unique_ptr<Graph> open_graph(const std::string& onnx);

}  // namespace primavista
