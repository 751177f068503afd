// What native libraries do elsewhere.
#include <emscripten/val.h>

#include "formats/musicxml.h"
#include "platform/graph.h"

namespace primavista {
namespace {

using emscripten::val;

template <class T>
val view_of(std::span<const T> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

// A graph from src/onnx.ts.
class BrowserGraph : public Graph {
 public:
  explicit BrowserGraph(val run) : run_(std::move(run)) {}

  std::vector<std::vector<float>> run(const std::vector<Input>& inputs,
                                      const std::vector<const char*>& outputs) const override {
    // A view of this module's memory lasts only until that grows, so each is copied at once.
    val tensors = val::array();
    for (const Input& input : inputs) {
      val tensor = val::object();
      tensor.set("name", val(input.name));
      tensor.set("shape", val::array(std::vector<int>(input.shape.begin(), input.shape.end())));
      tensor.set("values", std::visit([](auto values) { return view_of(values); }, input.values).call<val>("slice"));
      tensors.call<void>("push", tensor);
    }
    std::vector<std::vector<float>> results;
    for (const val& values : run_(tensors, val::array(std::vector<std::string>(outputs.begin(), outputs.end()))))
      results.push_back(emscripten::convertJSArrayToNumberVector<float>(values));
    return results;
  }

 private:
  val run_;
};

[[noreturn]] void refuse_mxl() { throw Error("The browser app has no zip library, so it has no .mxl."); }

}  // namespace

std::unique_ptr<Graph> open_graph(const std::string& onnx) {
  const val run = val::module_property("openGraph")(
      view_of(std::span(reinterpret_cast<const std::uint8_t*>(onnx.data()), onnx.size())));
  return run.isNull() ? nullptr : std::make_unique<BrowserGraph>(run);
}

std::string pack_mxl(std::string_view) { refuse_mxl(); }
std::string unpack_mxl(std::string_view) { refuse_mxl(); }

}  // namespace primavista
