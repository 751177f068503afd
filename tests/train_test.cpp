#include <ATen/core/grad_mode.h>
#include <gtest/gtest.h>
#include <torch/csrc/autograd/autograd.h>

#include "base/archive.h"
#include "export/export.h"
#include "oracle.h"
#include "platform/onnx_networks.h"
#include "reader/reading.h"
#include "support.h"
#include "train/music_lesson.h"
#include "train/objective.h"
#include "train/optimizer.h"
#include "train/trainer.h"

namespace primavista {
namespace {

const std::filesystem::path kCheckpoint = kRoot / "models/primavista.checkpoint";

std::vector<Engraving> systems() {
  std::vector<Engraving> all;
  for (int seed = 0; seed < 6; ++seed)
    std::ranges::move(engraver().engrave(random_score(seed), nullptr), std::back_inserter(all));
  return all;
}

void write_stock(const TemporaryFolder& folder) {
  save_archive(folder / TypefaceFile::kName, TypefaceFile{bundled_typefaces()});
  save_archive(folder / concat("all", EngravingFile::kExtension), EngravingFile{systems(), {}});
}

// Runs LibTorch in full precision, and the model through ONNX Runtime, each from the pixels on.
void expect_agreement(const std::filesystem::path& checkpoint, const std::filesystem::path& model) {
  const at::NoGradGuard untracked;
  Weights weights(load_archive<Checkpoint>(checkpoint), at::kCPU);
  TorchOps ops{weights};
  const std::unique_ptr<Networks> networks = load_networks(model);
  const std::vector<Engraving> all = systems();
  double heat_error = 0, heat_power = 0, choices = 0, same_choices = 0, links = 0, same_links = 0;
  for (int seed = 0; seed < 3; ++seed) {
    const Batch batch = batch_of({draw_bundle(all, bundled_typefaces(), 1000 + seed)});
    const Bundle& bundle = batch.bundles[0];
    const Spotted<at::Tensor> spotted = spot(ops, batch);
    const Interpreted<at::Tensor> expected = interpret(ops, batch.bundles, spotted, {bundle.labels}, 1);

    std::vector<SpottedStrip> strips;
    const std::size_t size = bundle.cells.size() / kBundleStrips;
    for (int s = 0; s < kBundleStrips; ++s) {
      const Networks::Maps maps = networks->spot(std::span(bundle.cells).subspan(s * size, size));
      const at::Tensor heat = at::tensor(maps.heat).sigmoid(), wanted = spotted.heat[s].flatten().sigmoid();
      heat_error += (heat - wanted).square().sum().item<double>();
      heat_power += wanted.square().sum().item<double>();
      SpottedStrip& strip = strips.emplace_back();
      for (const Label& label : bundle.labels) {
        if (bundle.strip_of(label.spot) == s) strip.add(label.spot, maps);
      }
    }
    Reading reading;
    interpret_strips(*networks, strips, reading);
    ASSERT_EQ(reading.symbols.size(), bundle.labels.size());
    const auto link_logits = expected.links.accessor<float, 4>();
    for (int t = 0; t < count_of(bundle.labels); ++t) {
      for (int head = 0; head < kHeadCount; ++head) {
        if (bundle.labels[t].classes[head] == Label::kUnset) continue;
        const at::Tensor logits = expected.logits[0][t].narrow(0, kClassOffsets[head], kClassCounts[head]);
        ++choices;
        same_choices += logits.argmax().item<int>() == reading.symbols[t].best(static_cast<Head>(head));
      }
      for (int other = 0; other < t; ++other) {
        for (int link = 0; link < kLinkCount; ++link) {
          if (!link_applies(static_cast<Link>(link), bundle.labels[t].spot, bundle.labels[other].spot)) continue;
          const float logit = reading.link(static_cast<Link>(link), reading.symbols[t], reading.symbols[other]);
          ++links;
          same_links += (logit > 0) == (link_logits[0][link][t][other] + link_logits[0][link][other][t] > 0);
        }
      }
    }
  }
  EXPECT_LT(std::sqrt(heat_error / heat_power), 0.06);
  EXPECT_GT(choices, 3000);
  EXPECT_GT(same_choices / choices, 0.995);
  EXPECT_GT(same_links / links, 0.99);
}

TEST(Export, TheShippedModelAgreesWithItsCheckpoint) {
  expect_agreement(kCheckpoint, kRoot / "models/primavista.model");
}

TEST(Export, AFreshModelAgreesWithLibTorch) {
  const TemporaryFolder folder;
  write_stock(folder);
  export_model(folder / "", kCheckpoint, folder / "model");
  expect_agreement(kCheckpoint, folder / "model");
}

TEST(Training, TheLossFalls) {
  const Batch batch = batch_of({draw_bundle(systems(), bundled_typefaces(), 1)});
  Weights weights({}, at::kCPU);
  Optimizer optimizer(weights, {}, at::kFloat);
  TorchOps ops{weights, at::kFloat, Statistics::batch};
  std::vector<Tally> tallies(5);
  for (Tally& tally : tallies)
    optimizer.step(torch::autograd::grad({loss_of(ops, batch, tally, 1)}, optimizer.parameters()), 2e-3, 1);
  EXPECT_LT(tallies.back().heat_loss, tallies.front().heat_loss);
  EXPECT_LT(tallies.back().class_loss, 0.9 * tallies.front().class_loss);
}

TEST(Training, ResumesWhereItStopped) {
  const TemporaryFolder folder;
  write_stock(folder);
  const std::atomic<bool> after_one_step = true;
  for (const int run : {1, 2}) {
    std::int64_t reported = 0;
    train(*music_lesson(folder / ""), {folder / "weights", 10, {1, 0}, 4, "cpu"}, after_one_step,
          [&](const TrainProgress& progress) { reported = progress.steps; });
    EXPECT_EQ(reported, run);
    EXPECT_EQ(load_archive<Checkpoint>(folder / "weights").strips, 4 * run);
    EXPECT_EQ(load_archive<Checkpoint>(folder / "weights.optimizer").steps, run);
    EXPECT_EQ(split(read_file(folder / "weights.csv"), '\n').size(), 1 + run);
  }
}

TEST(Training, StartsWarmWhenHeadsOrLayersAreAdded) {
  const auto full = load_archive<Checkpoint>(kCheckpoint);
  Checkpoint older = full;
  std::erase_if(older.arrays, [](const NamedArray& array) { return array.name.starts_with("layer3"); });
  NamedArray& classes = *std::ranges::find(older.arrays, "classes.bias", &NamedArray::name);
  classes.values.resize(classes.shape[0] = 100);
  const TensorMap before = tensors_of(full, at::kCPU), after = Weights(older, at::kCPU).all();
  EXPECT_GE(after.size(), before.size());
  EXPECT_TRUE(after.at("down1.weight").equal(before.at("down1.weight")));
  EXPECT_TRUE(after.at("classes.bias").narrow(0, 0, 100).equal(before.at("classes.bias").narrow(0, 0, 100)));
  EXPECT_EQ(after.at("layer3.out.weight").abs().sum().item<float>(), 0);
}

}  // namespace
}  // namespace primavista
