#include "export/onnx_ops.h"

#include <cmath>
#include <span>

namespace primavista {
namespace {

using Proto = onnx::TensorProto;

struct Quantized {
  std::vector<std::int8_t> values;
  std::vector<float> scales;  // One for each output channel.
};

Quantized quantize_rows(const NamedArray& weight, float largest) {
  Quantized result;
  const std::size_t width = weight.values.size() / weight.shape[0];
  for (std::size_t start = 0; start < weight.values.size(); start += width) {
    const auto row = std::span(weight.values).subspan(start, width);
    const float scale = std::max(std::max(std::ranges::max(row), -std::ranges::min(row)) / largest, 1e-6F);
    for (const float value : row) result.values.push_back(static_cast<std::int8_t>(nearest(value / scale)));
    result.scales.push_back(scale);
  }
  return result;
}

template <class T>
constexpr Proto::DataType kDataType = std::is_same_v<T, float>          ? Proto::FLOAT
                                      : std::is_same_v<T, std::int8_t>  ? Proto::INT8
                                      : std::is_same_v<T, std::uint8_t> ? Proto::UINT8
                                      : std::is_same_v<T, std::int32_t> ? Proto::INT32
                                                                        : Proto::INT64;

}  // namespace

OnnxOps::OnnxOps(const std::vector<NamedArray>& weights, const std::map<std::string, float>& peaks)
    : peaks_(peaks), graph_(*model_.mutable_graph()) {
  for (const NamedArray& array : weights) weights_[array.name] = array;
  model_.set_ir_version(9);
  model_.add_opset_import()->set_version(20);
  graph_.set_name("primavista");
}

OnnxOps::Tensor OnnxOps::input(const std::string& name, const Shape& shape, Proto::DataType type) {
  onnx::ValueInfoProto& info = *graph_.add_input();
  info.set_name(name);
  onnx::TypeProto::Tensor& tensor = *info.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const std::int64_t size : shape) {
    onnx::TensorShapeProto::Dimension& dimension = *tensor.mutable_shape()->add_dim();
    if (size < 0) dimension.set_dim_param(name + ".length");
    if (size >= 0) dimension.set_dim_value(size);
  }
  return {name, type == Proto::UINT8 ? 1.F / 255 : 0};
}

void OnnxOps::output(const std::string& name, const Tensor& x) {
  x.scale > 0 ? dequantize(x) : node("Identity", {x});
  graph_.mutable_node()->rbegin()->set_output(0, name);
  onnx::ValueInfoProto& info = *graph_.add_output();
  info.set_name(name);
  info.mutable_type()->mutable_tensor_type()->set_elem_type(Proto::FLOAT);
}

OnnxOps::Tensor OnnxOps::node(const char* type, const std::vector<Tensor>& inputs) {
  onnx::NodeProto& added = *graph_.add_node();
  added.set_op_type(type);
  for (const Tensor& tensor : inputs) added.add_input(tensor.name);
  added.add_output(concat('t', graph_.node_size()));
  return {added.output(0)};
}

void OnnxOps::set(const char* attribute, std::int64_t value) {
  onnx::AttributeProto& added = *graph_.mutable_node()->rbegin()->add_attribute();
  added.set_name(attribute);
  added.set_type(onnx::AttributeProto::INT);
  added.set_i(value);
}

void OnnxOps::set(const char* attribute, const Shape& values) {
  onnx::AttributeProto& added = *graph_.mutable_node()->rbegin()->add_attribute();
  added.set_name(attribute);
  added.set_type(onnx::AttributeProto::INTS);
  added.mutable_ints()->Add(values.begin(), values.end());
}

template <class T>
OnnxOps::Tensor OnnxOps::constant(const std::vector<T>& values, const Shape& shape) {
  Proto& tensor = *graph_.add_initializer();
  tensor.set_name(concat('c', graph_.initializer_size()));
  tensor.set_data_type(kDataType<T>);
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  tensor.set_raw_data(std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
  return {tensor.name()};
}

OnnxOps::Tensor OnnxOps::transpose(const Tensor& x, const Shape& order) {
  const Tensor y = node("Transpose", {x});
  set("perm", order);
  return {y.name, x.scale, x.zero};
}

OnnxOps::Tensor OnnxOps::reshape(const Tensor& x, const Shape& shape) {
  return node("Reshape", {x, constant(shape, {count_of(shape)})});
}

OnnxOps::Tensor OnnxOps::quantize(const Tensor& x, float scale, std::uint8_t zero) {
  return {node("QuantizeLinear", {x, constant(std::vector{scale}, {}), constant(std::vector{zero}, {})}).name, scale,
          zero};
}

OnnxOps::Tensor OnnxOps::dequantize(const Tensor& x) {
  return node("DequantizeLinear", {x, constant(std::vector{x.scale}, {}), constant(std::vector{x.zero}, {})});
}

OnnxOps::Tensor OnnxOps::convolve(const Tensor& x, const NamedArray& weight, const std::vector<float>& bias,
                                  int stride) {
  // Without VNNI, x86 adds pairs of products in 16 bits. Weights of 7 bits cannot overflow that.
  const Quantized quantized = quantize_rows(weight, 63);
  std::vector<std::int32_t> offsets;
  std::vector<float> offset_scales;
  for (std::size_t i = 0; i < bias.size(); ++i) {
    offset_scales.push_back(x.scale * quantized.scales[i]);
    offsets.push_back(nearest(std::clamp(bias[i] / offset_scales[i], -1e9F, 1e9F)));
  }
  const Shape channels = {weight.shape[0]};
  const auto by_channel = [&]<class T>(const std::vector<T>& values, const Shape& shape,
                                       const std::vector<float>& scales) {
    Tensor result = node("DequantizeLinear", {constant(values, shape), constant(scales, channels),
                                              constant(std::vector<T>(scales.size()), channels)});
    set("axis", 0);
    return result;
  };
  Tensor y = node("Conv", {dequantize(x), by_channel(quantized.values, weight.shape, quantized.scales),
                           by_channel(offsets, channels, offset_scales)});
  set("strides", Shape(2, stride));
  set("pads", Shape(4, weight.shape[2] / 2));
  return y;
}

// Batch norm folds into the weights, and ReLU into the rounding to unsigned bytes.
OnnxOps::Tensor OnnxOps::conv(const std::string& name, const Tensor& x, int channels, int, int stride, Start) {
  NamedArray weight = weights_.at(name + ".weight");
  std::vector<float> bias = weights_.at(name + ".bias").values;
  const std::size_t width = weight.values.size() / channels;
  for (int c = 0; c < channels; ++c) {
    const float gain =
        weights_.at(name + ".gain").values[c] / std::sqrt(weights_.at(name + ".variance").values[c] + kNormEpsilon);
    for (float& value : std::span(weight.values).subspan(c * width, width)) value *= gain;
    bias[c] -= gain * weights_.at(name + ".mean").values[c];
  }
  return quantize(convolve(x, weight, bias, stride), scale_for(name));
}

// Logits from -8 to 8.
OnnxOps::Tensor OnnxOps::heat(const std::string& name, const Tensor& x, int) {
  return quantize(convolve(x, weights_.at(name + ".weight"), weights_.at(name + ".bias").values, 1), 1.F / 16, 128);
}

OnnxOps::Tensor OnnxOps::sum(const std::string& name, const Tensor& a, const Tensor& b) {
  return quantize(node("Add", {dequantize(a), dequantize(b)}), scale_for(name + ".sum"));
}

OnnxOps::Tensor OnnxOps::upsample(const Tensor& x) {
  return quantize(node("Resize", {dequantize(x), {}, constant<float>({1, 1, 2, 2}, {4})}), x.scale);
}

OnnxOps::Tensor OnnxOps::linear(const std::string& name, const Tensor& x, int width, Start) {
  const NamedArray& weight = weights_.at(name + ".weight");
  const Quantized quantized = quantize_rows(weight, 127);
  const Tensor floats = node("Cast", {transpose(constant(quantized.values, weight.shape), {1, 0})});
  set("to", Proto::FLOAT);
  const Tensor product = node("MatMul", {x, multiply(floats, constant(quantized.scales, {width}))});
  return add(product, constant(weights_.at(name + ".bias").values, {width}));
}

OnnxOps::Tensor OnnxOps::norm(const std::string& name, const Tensor& x) {
  const NamedArray &gain = weights_.at(name + ".gain"), &bias = weights_.at(name + ".bias");
  return node("LayerNormalization", {x, constant(gain.values, gain.shape), constant(bias.values, bias.shape)});
}

OnnxOps::Tensor OnnxOps::swap_halves(const Tensor& x) {
  const auto slice = [&](std::int64_t start, std::int64_t end) {
    return node("Slice", {x, constant(Shape{start}, {1}), constant(Shape{end}, {1}), constant(Shape{3}, {1})});
  };
  Tensor swapped = node("Concat", {slice(kHeadWidth / 2, kHeadWidth), slice(0, kHeadWidth / 2)});
  set("axis", 3);
  return swapped;
}

OnnxOps::Tensor OnnxOps::affinity(const Tensor& a, const Tensor& b) {
  const float scale = 1 / std::sqrt(static_cast<float>(kHeadWidth));
  return node("MatMul", {multiply(a, constant(std::vector{scale}, {})), transpose(b, {0, 1, 3, 2})});
}

}  // namespace primavista
