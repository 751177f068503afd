#include "train/objective.h"

#include "base/parallel.h"

namespace primavista {
namespace {

// Every loss is divided by this, about the number of symbols in a bundle.
constexpr double kSymbolsPerBundle = 150;

// One member of every item, end to end on the device.
template <class Item, class T>
at::Tensor gathered(std::span<const Item> items, std::vector<T> Item::* member, at::Device device) {
  std::int64_t size = 0;
  for (const Item& item : items) size += count_of(item.*member);
  const at::Tensor all = at::empty({size}, at::TensorOptions(device).dtype<T>());
  std::int64_t start = 0;
  for (const Item& item : items) {
    const std::vector<T>& values = item.*member;
    if (values.empty()) continue;
    all.narrow(0, start, count_of(values))
        .copy_(at::from_blob(const_cast<T*>(values.data()), {count_of(values)}, at::TensorOptions().dtype<T>()));
    start += count_of(values);
  }
  return all;
}

std::span<const float> values_of(const at::Tensor& tensor) {
  return {tensor.const_data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

// Cross-entropy, scaled down where the answer is already close (Li et al. 2020, "Generalized Focal Loss").
at::Tensor heat_loss(const at::Tensor& logits, const at::Tensor& target) {
  return ((logits.sigmoid() - target).square() * (at::softplus(logits) - logits * target)).sum() * 3;
}

at::Tensor class_loss(const at::Tensor& logits, std::span<const Answers> answers) {
  const at::Device device = logits.device();
  const at::Tensor membership = at::zeros({kLogitCount, kHeadCount});
  auto cells = membership.accessor<float, 2>();
  for (int head = 0; head < kHeadCount; ++head) {
    for (int logit = kClassOffsets[head]; logit < kClassOffsets[head + 1]; ++logit) cells[logit][head] = 1;
  }
  // All the heads' softmaxes at once. The small square keeps each one's logits centred, so that exp() is safe.
  const at::Tensor x = logits.to(at::kFloat).clamp(-60, 60);
  const at::Tensor totals = at::matmul(x.exp(), membership.to(device)).log();
  const at::Tensor losses = totals - x.gather(2, gathered(answers, &Answers::classes, device).view_as(totals));
  return ((losses + 1e-5 * totals.square()).flatten() * gathered(answers, &Answers::class_weights, device)).sum();
}

at::Tensor link_loss(const at::Tensor& logits, std::span<const Answers> answers) {
  const at::Tensor weights = gathered(answers, &Answers::pair_weights, logits.device());
  const at::Tensor chosen =
      logits.flatten().gather(0, gathered(answers, &Answers::pairs, logits.device())).to(at::kFloat);
  return (at::softplus(-chosen * weights.sign()) * weights.abs()).sum();
}

// Few lengths, so that few kernels are compiled.
int padded_length(const std::vector<std::vector<Label>>& sequences) {
  std::size_t longest = 1;
  for (const std::vector<Label>& sequence : sequences) longest = std::max(longest, sequence.size());
  return static_cast<int>((longest + 15) / 16 * 16);
}

struct Taps {
  std::vector<std::int64_t> cells;  // Among all strips' cells at one level.
};

}  // namespace

Spotted<at::Tensor> spot(TorchOps& ops, std::span<const Bundle> bundles) {
  const at::Tensor cells =
      gathered(bundles, &Bundle::cells, ops.weights.device()).view({-1, kRows, kSampleColumns, kCellChannels});
  return spotter(ops, (cells.to(ops.precision) / 255).permute({0, 3, 1, 2}));
}

Interpreted<at::Tensor> interpret(TorchOps& ops, std::span<const Bundle> bundles, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Label>>& tokens, int threads) {
  const at::Device device = ops.weights.device();
  const int count = count_of(bundles), length = padded_length(tokens);
  std::vector<Geometry> geometries(count);
  std::array<std::vector<Taps>, kLevelCount> taps;
  taps.fill(std::vector<Taps>(count));
  parallel_for(count, threads, [&](int b) {
    std::vector<Spot> spots;
    for (const Label& token : tokens[b]) spots.push_back(token.spot);
    geometries[b] = geometry_of(spots, length);
    for (int level = 0; level < kLevelCount; ++level) {
      std::vector<std::int64_t>& cells = taps[level][b].cells;
      for (const Spot& token : spots) {
        const std::int64_t strip = b * kBundleStrips + bundles[b].strip_of(token);
        for (int tap = 0; tap < kLevelTaps[level]; ++tap) {
          cells.push_back(strip * (kRows * kSampleColumns >> (2 * level)) +
                          tap_cell(token, level, tap, kSampleColumns));
        }
      }
      cells.resize(static_cast<std::size_t>(length) * kLevelTaps[level]);
    }
  });
  std::vector<at::Tensor> pieces;
  for (int level = 0; level < kLevelCount; ++level) {
    const at::Tensor cells = spotted.features[level].permute({0, 2, 3, 1}).flatten(0, 2);
    pieces.push_back(
        cells.index_select(0, gathered<Taps>(taps[level], &Taps::cells, device)).view({count, length, -1}));
  }
  const auto of_geometry = [&](auto member) {
    return gathered<Geometry>(geometries, member, device).view({count, 1, length, -1});
  };
  pieces.push_back(of_geometry(&Geometry::identity).squeeze(1).to(ops.precision));
  return interpreter(ops, at::cat(pieces, 2), of_geometry(&Geometry::angles),
                     of_geometry(&Geometry::bias).to(ops.precision));
}

at::Tensor loss_of(TorchOps& ops, std::span<const Bundle> bundles, Tally& tally, int threads) {
  const int count = count_of(bundles);
  const Spotted<at::Tensor> spotted = spot(ops, bundles);
  const at::Tensor heat = spotted.heat.to(at::kFloat, false, false, at::MemoryFormat::Contiguous).flatten();
  const at::Tensor seen = heat.detach().cpu();
  const auto share = [&](const at::Tensor& all, int b) {
    return values_of(all).subspan(all.numel() / count * b, all.numel() / count);
  };
  std::vector<std::vector<Label>> tokens(count);
  parallel_for(count, threads, [&](int b) { tokens[b] = match_spots(bundles[b], share(seen, b)); });

  const Interpreted<at::Tensor> read = interpret(ops, bundles, spotted, tokens, threads);
  const int length = padded_length(tokens);
  std::vector<Answers> answers(count);
  parallel_for(count, threads, [&](int b) {
    answers[b] = answers_for(tokens[b], length);
    for (std::int64_t& pair : answers[b].pairs) pair += std::int64_t{b} * kLinkCount * length * length;
  });
  const at::Tensor losses = at::stack({heat_loss(heat, gathered(bundles, &Bundle::heat, heat.device())),
                                       class_loss(read.logits, answers), link_loss(read.links, answers)}) /
                            kSymbolsPerBundle;

  const at::Tensor logits = read.logits.detach().to(at::kFloat).cpu(), sums = losses.detach().cpu();
  for (int b = 0; b < count; ++b) count_errors(bundles[b], tokens[b], share(logits, b), tally);
  tally += {static_cast<double>(count), values_of(sums)[0], values_of(sums)[1], values_of(sums)[2]};
  return losses.sum() / count;
}

}  // namespace primavista
