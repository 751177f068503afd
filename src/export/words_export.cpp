#include <ATen/core/grad_mode.h>

#include "base/archive.h"
#include "export/export.h"
#include "export/onnx_ops.h"
#include "network/words_network.h"
#include "train/lesson.h"
#include "train/words_lesson.h"
#include "words/line_network.h"

namespace primavista {

void export_words_model(const std::filesystem::path& stock, const std::filesystem::path& checkpoint,
                        const std::filesystem::path& model) {
  constexpr int kCalibrationLines = 128;
  const std::shared_ptr<const Lesson> lesson = words_lesson(stock);
  Weights weights(load_archive<Checkpoint>(checkpoint), at::kCPU, [&](TorchOps& ops) { lesson->blank_pass(ops); });
  const at::NoGradGuard untracked;
  std::map<std::string, float> peaks;
  TorchOps calibration{weights, at::kFloat, Statistics::stored, &peaks};
  Tally unused;
  lesson->draw(Split::training, 0, kCalibrationLines, at::kCPU)(calibration, unused, 1);

  OnnxOps ops(arrays_of(weights.all()), peaks);
  const auto cells = ops.input("cells", {1, kLineRows, -1, kLineChannels}, onnx::TensorProto::UINT8);
  const auto angles = ops.input("angles", {1, 1, -1, kHeadWidth}), bias = ops.input("bias", {1, 1, -1, -1});
  ops.output("logits", line_reader(ops, ops.transpose(cells, {0, 3, 1, 2}), angles, bias));
  save_archive(model, WordsModelFile{ops.finish()});
}

}  // namespace primavista
