#pragma once

#include <onnx/onnx_pb.h>

#include <map>
#include <string>
#include <vector>

#include "network/checkpoint.h"
#include "network/network.h"

namespace primavista {

// The operations of network.h, recorded as an ONNX graph. The spotter computes in 8 bits; the transformer's
// weights are stored in 8 bits and computed with as floats.
class OnnxOps {
 public:
  struct Tensor {
    std::string name;
    float scale = 0;  // Of an 8-bit tensor.
    std::uint8_t zero = 0;
  };
  using Shape = std::vector<std::int64_t>;  // -1 is any size.

  // `peaks` holds the highest value that each of the spotter's maps needs to express.
  OnnxOps(const std::vector<NamedArray>& weights, const std::map<std::string, float>& peaks);

  Tensor input(const std::string& name, const Shape& shape,
               onnx::TensorProto::DataType type = onnx::TensorProto::FLOAT);
  void output(const std::string& name, const Tensor& x);
  Tensor transpose(const Tensor& x, const Shape& order);
  std::string finish() const { return model_.SerializeAsString(); }

  Tensor conv(const std::string& name, const Tensor& x, int channels, int kernel, int stride,
              Start start = Start::random);
  Tensor heat(const std::string& name, const Tensor& x, int channels);
  Tensor sum(const std::string& name, const Tensor& a, const Tensor& b);
  Tensor upsample(const Tensor& x);
  Tensor columns(const Tensor& x) { return reshape(dequantize(transpose(x, {0, 3, 2, 1})), {0, 0, -1}); }

  Tensor linear(const std::string& name, const Tensor& x, int width, Start start);
  Tensor norm(const std::string& name, const Tensor& x);
  Tensor add(const Tensor& a, const Tensor& b) { return node("Add", {a, b}); }
  Tensor multiply(const Tensor& a, const Tensor& b) { return node("Mul", {a, b}); }
  Tensor gelu(const Tensor& x) { return node("Gelu", {x}); }
  Tensor cos(const Tensor& x) { return node("Cos", {x}); }
  Tensor sin(const Tensor& x) { return node("Sin", {x}); }
  Tensor split_heads(const Tensor& x, int count) {
    return transpose(reshape(x, {0, 0, count, kHeadWidth}), {0, 2, 1, 3});
  }
  Tensor merge_heads(const Tensor& x) { return reshape(transpose(x, {0, 2, 1, 3}), {0, 0, -1}); }
  Tensor swap_halves(const Tensor& x);
  Tensor affinity(const Tensor& a, const Tensor& b);
  Tensor attend(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& bias) {
    return node("MatMul", {node("Softmax", {add(affinity(query, key), bias)}), value});
  }

 private:
  Tensor node(const char* type, const std::vector<Tensor>& inputs);
  // These give an attribute to the latest node.
  void set(const char* attribute, std::int64_t value);
  void set(const char* attribute, const Shape& values);

  template <class T>
  Tensor constant(const std::vector<T>& values, const Shape& shape);
  Tensor reshape(const Tensor& x, const Shape& shape);
  Tensor quantize(const Tensor& x, float scale, std::uint8_t zero = 0);
  Tensor dequantize(const Tensor& x);
  Tensor convolve(const Tensor& x, const NamedArray& weight, const std::vector<float>& bias, int stride);
  float scale_for(const std::string& name) const { return std::max(peaks_.at(name), 1e-3F) / 255; }

  std::map<std::string, NamedArray> weights_;
  const std::map<std::string, float>& peaks_;
  onnx::ModelProto model_;
  onnx::GraphProto& graph_;
};

}  // namespace primavista
