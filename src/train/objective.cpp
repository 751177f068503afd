#include "train/objective.h"

#include "base/parallel.h"
#include "train/music_lesson.h"

namespace primavista {
namespace {

// Every loss is divided by this, about the number of symbols in a bundle.
constexpr double kSymbolsPerBundle = 150;

// Errors are counted on the first bundles of a training batch, as that needs their logits on the host.
constexpr int kCountedBundles = 8;

template <class T>
std::span<const T> values_of(const at::Tensor& tensor) {
  return {tensor.const_data_ptr<T>(), static_cast<std::size_t>(tensor.numel())};
}

at::Tensor on_host(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  return at::empty(tensor.sizes(), tensor.options().device(at::kCPU).pinned_memory(true)).copy_(tensor);
}

// Cross-entropy, scaled down where the answer is already close (Li et al. 2020, "Generalized Focal Loss").
at::Tensor heat_loss(const at::Tensor& logits, const at::Tensor& target) {
  return ((logits.sigmoid() - target).square() * (at::softplus(logits) - logits * target)).sum() * 3;
}

at::Tensor class_loss(const at::Tensor& logits, std::span<const Answers> answers) {
  const at::Device device = logits.device();
  static const std::vector<float> kMembership = [] {
    std::vector<float> cells(std::size_t{kLogitCount} * kHeadCount);
    for (int head = 0; head < kHeadCount; ++head) {
      for (int logit = kClassOffsets[head]; logit < kClassOffsets[head + 1]; ++logit)
        cells[logit * kHeadCount + head] = 1;
    }
    return cells;
  }();
  const at::Tensor membership =
      at::tensor(kMembership).view({kLogitCount, kHeadCount}).to(at::TensorOptions(device), /*non_blocking=*/true);
  // All the heads' softmaxes at once. The small square keeps each one's logits centred, so that exp() is safe.
  const at::Tensor x = logits.to(at::kFloat).clamp(-60, 60);
  const at::Tensor totals = at::matmul(x.exp(), membership).log();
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

Batch batch_of(std::vector<Bundle> bundles, at::Device device) {
  const at::Tensor cells = gathered<Bundle>(bundles, &Bundle::cells, device),
                   heat = gathered<Bundle>(bundles, &Bundle::heat, device);
  return {std::move(bundles), cells.view({-1, kRows, kSampleColumns, kCellChannels}), heat};
}

Spotted<at::Tensor> spot(TorchOps& ops, const Batch& batch) {
  return spotter(ops, batch.cells.to(ops.precision).div_(255).permute({0, 3, 1, 2}));
}

Interpreted<at::Tensor> interpret(TorchOps& ops, std::span<const Bundle> bundles, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Label>>& tokens, int threads) {
  const at::Device device = ops.weights.device();
  const int count = count_of(bundles), length = padded_length(tokens);
  std::vector<Placement> placements(count);
  std::array<std::vector<Taps>, kLevelCount> taps;
  taps.fill(std::vector<Taps>(count));
  parallel_for(count, threads, [&](int b) {
    std::vector<Spot> spots;
    for (const Label& token : tokens[b]) spots.push_back(token.spot);
    placements[b] = placement_of(spots, length);
    for (int level = 0; level < kLevelCount; ++level) {
      std::vector<std::int64_t>& cells = taps[level][b].cells;
      for (const Spot& token : spots) {
        const std::int64_t strip = b * kBundleStrips + bundles[b].strip_of(token);
        for (int tap = 0; tap < kLevelTaps[level]; ++tap) {
          cells.push_back(strip * (kRows * kSampleColumns >> (2 * level)) +
                          tap_cell(token, level, tap, kSampleColumns));
        }
      }
      // Padding takes any cells, but not all the same one, as their gradients would queue up on it.
      while (count_of(cells) < length * kLevelTaps[level])
        cells.push_back(std::int64_t{b} * kSampleColumns + count_of(cells) % kSampleColumns);
    }
  });
  std::vector<at::Tensor> pieces;
  for (int level = 0; level < kLevelCount; ++level) {
    const at::Tensor cells = spotted.features[level].permute({0, 2, 3, 1}).flatten(0, 2);
    pieces.push_back(
        cells.index_select(0, gathered<Taps>(taps[level], &Taps::cells, device)).view({count, length, -1}));
  }
  const auto of_placement = [&](auto member) {
    return gathered<Placement>(placements, member, device).view({count, 1, length, -1});
  };
  pieces.push_back(of_placement(&Placement::identity).squeeze(1).to(ops.precision));
  const at::Tensor places = of_placement(&Placement::places);
  const auto apart = [&](int axis) {
    return (places.narrow(3, axis, 1) - places.narrow(3, axis, 1).transpose(2, 3)).square_();
  };
  return interpreter(ops, at::cat(pieces, 2), of_placement(&Placement::angles),
                     apart(0).add_(apart(1)).to(ops.precision).neg_());
}

at::Tensor loss_of(TorchOps& ops, const Batch& batch, Tally& tally, int threads) {
  const std::vector<Bundle>& bundles = batch.bundles;
  const int count = count_of(bundles);
  const Spotted<at::Tensor> spotted = spot(ops, batch);
  const at::Tensor heat = spotted.heat.to(at::kFloat, false, false, at::MemoryFormat::Contiguous).flatten();
  const at::Tensor seen = on_host((heat.detach() * 16).round_().clamp_(-128, 127).to(at::kChar)).view({count, -1});
  const at::Tensor spotting_loss = heat_loss(heat, batch.heat.to(at::kFloat).div_(255));
  std::vector<std::vector<Label>> tokens(count);
  parallel_for(count, threads, [&](int b) { tokens[b] = match_spots(bundles[b], values_of<std::int8_t>(seen[b])); });

  const Interpreted<at::Tensor> read = interpret(ops, bundles, spotted, tokens, threads);
  const int length = padded_length(tokens);
  std::vector<Answers> answers(count);
  parallel_for(count, threads, [&](int b) {
    answers[b] = answers_for(tokens[b], length);
    for (std::int64_t& pair : answers[b].pairs) pair += std::int64_t{b} * kLinkCount * length * length;
  });
  const at::Tensor losses =
      at::stack({spotting_loss, class_loss(read.logits, answers), link_loss(read.links, answers)}) / kSymbolsPerBundle;

  const int counted = losses.requires_grad() ? std::min(count, kCountedBundles) : count;
  const at::Tensor logits = on_host(read.logits.detach().narrow(0, 0, counted).to(at::kFloat)),
                   sums = losses.detach().cpu();
  for (int b = 0; b < counted; ++b) count_errors(bundles[b], tokens[b], values_of<float>(logits[b]), tally);
  const std::span<const float> sum = values_of<float>(sums);
  tally += {static_cast<double>(count), sum[0], sum[1], sum[2]};
  return losses.sum() / count;
}

Exercise MusicLesson::draw(Split split, std::int64_t first, int count, at::Device device) const {
  const std::vector<Engraving>& systems = split == Split::training ? stock_.training : stock_.held_out;
  if (systems.empty() || (split == Split::held_out && !specimens_.empty())) return {};
  std::vector<Bundle> bundles;
  for (int i = 0; i < count; i += kBundleStrips)
    bundles.push_back(draw_bundle(systems, stock_.typefaces, (first + i) / kBundleStrips, specimens_));
  return [batch = batch_of(std::move(bundles), device)](TorchOps& ops, Tally& tally, int threads) {
    return loss_of(ops, batch, tally, threads);
  };
}

std::shared_ptr<const Lesson> music_lesson(const std::filesystem::path& stock, std::vector<Sample> specimens) {
  return std::make_shared<MusicLesson>(load_stock(stock), std::move(specimens));
}

}  // namespace primavista
