#include "train/objective.h"

namespace primavista {
namespace {

// Every loss is divided by this, about the number of symbols in a bundle.
constexpr double kSymbolsPerBundle = 150;

template <class T>
at::Tensor tensor_of(const std::vector<T>& values, at::IntArrayRef shape, at::Device device) {
  return at::from_blob(const_cast<T*>(values.data()), shape, c10::CppTypeToScalarType<T>::value).to(device, c10::CppTypeToScalarType<T>::value, false, true);
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

std::span<const float> values_of(const at::Tensor& tensor) { return {tensor.const_data_ptr<float>(), static_cast<std::size_t>(tensor.numel())}; }

// What the page often leaves open counts for less.
float weight_of(Head head) {
  using enum Head;
  if (head == voice || head == staff_shift || head == tuplet_start || head == tuplet_stop) return 0.25F;
  if (head == slur_starts || head == slur_stops || head == sign || head >= first_mark) return 0.4F;
  if (head == beams_before || head == beams_after || head == tie_start || head == tie_stop || head == tuplet) return 0.6F;
  return head == real || head == value || head == dots || head == accidental || head == row_error ? 1.5F : 1;
}

// Cross-entropy, scaled down where the answer is already close (Li et al. 2020, "Generalized Focal Loss").
at::Tensor heat_loss(const at::Tensor& logits, const at::Tensor& target) {
  return ((logits.sigmoid() - target).square() * (at::softplus(logits) - logits * target)).sum() * 3;
}

at::Tensor class_loss(const at::Tensor& logits, const std::vector<std::vector<Label>>& truth) {
  const std::int64_t sequences = logits.size(0), tokens = logits.size(1);
  std::vector<std::int64_t> targets(sequences * tokens * kHeadCount);
  std::vector<float> weights(targets.size()), membership(static_cast<std::size_t>(kLogitCount) * kHeadCount);
  for (int head = 0; head < kHeadCount; ++head) {
    for (int logit = kClassOffsets[head]; logit < kClassOffsets[head + 1]; ++logit) membership[logit * kHeadCount + head] = 1;
    for (int s = 0; s < sequences; ++s) {
      for (int t = 0; t < count_of(truth[s]); ++t) {
        if (truth[s][t].classes[head] == Label::kUnset) continue;
        targets[(s * tokens + t) * kHeadCount + head] = kClassOffsets[head] + truth[s][t].classes[head];
        weights[(s * tokens + t) * kHeadCount + head] = weight_of(static_cast<Head>(head));
      }
    }
  }
  // All the heads' softmaxes at once. The small square keeps each one's logits centred, so that exp() is safe.
  const at::Device device = logits.device();
  const at::Tensor x = logits.to(at::kFloat).clamp(-60, 60);
  const at::Tensor totals = at::matmul(x.exp(), tensor_of(membership, {kLogitCount, kHeadCount}, device)).log();
  const at::Tensor losses = totals - x.gather(2, tensor_of(targets, {sequences, tokens, kHeadCount}, device));
  return ((losses + 1e-5 * totals.square()) * tensor_of(weights, {sequences, tokens, kHeadCount}, device)).sum();
}

at::Tensor link_loss(const at::Tensor& logits, const std::vector<std::vector<Label>>& truth) {
  constexpr std::array<float, kLinkCount> kWeights = {0.2F, 0.25F, 0.03F, 0.02F};
  const std::int64_t tokens = logits.size(2);
  std::vector<std::int64_t> pairs;
  std::vector<float> signs, weights;
  for (int s = 0; s < count_of(truth); ++s) {
    for (int a = 0; a < count_of(truth[s]); ++a) {
      for (int b = 0; b < count_of(truth[s]) && truth[s][a].bar >= 0; ++b) {
        const Label &first = truth[s][a], &second = truth[s][b];
        for (int link = 0; link < kLinkCount && a != b && second.bar >= 0; ++link) {
          if (!link_applies(static_cast<Link>(link), first.spot, second.spot)) continue;
          pairs.push_back(((s * kLinkCount + link) * tokens + a) * tokens + b);
          signs.push_back(first.linked(second, link) ? -1 : 1);
          weights.push_back(kWeights[link]);
        }
      }
    }
  }
  const auto flat = [&](const auto& values) { return tensor_of(values, {count_of(values)}, logits.device()); };
  return (at::softplus(logits.flatten().gather(0, flat(pairs)).to(at::kFloat) * flat(signs)) * flat(weights)).sum();
}

void count_errors(const Bundle& bundle, const std::vector<Label>& tokens, std::span<const float> logits, Tally& tally) {
  auto missed = std::ranges::count_if(bundle.labels, [](const Label& label) { return is_timed(label.spot.family); });
  tally.notes += static_cast<double>(missed);
  for (std::size_t t = 0; t < tokens.size(); ++t) {
    const auto choice = [&](Head head) {
      const auto index = static_cast<std::size_t>(head);
      const auto classes = logits.subspan(t * kLogitCount + kClassOffsets[index], kClassCounts[index]);
      return std::ranges::max_element(classes) - classes.begin();
    };
    const Label& token = tokens[t];
    if (!is_timed(token.spot.family) || token.get(Head::real) == Label::kUnset || choice(Head::real) == 0) continue;
    tally.ghosts += token.get(Head::real) == 0;
    missed -= token.get(Head::real);
    tally.misread += std::ranges::any_of(std::array{Head::row_error, Head::value, Head::dots, Head::size, Head::accidental},
                                         [&](Head head) { return token.get(head) != Label::kUnset && token.get(head) != choice(head); });
  }
  tally.missed += static_cast<double>(missed);
}

}  // namespace

at::Tensor cell_tensor(const TorchOps& ops, std::span<const std::uint8_t> cells, int columns) {
  const int strips = count_of(cells) / (kRows * columns * kCellChannels);
  const at::Tensor bytes = at::from_blob(const_cast<std::uint8_t*>(cells.data()), {strips, kRows, columns, kCellChannels}, at::kByte);
  return (bytes.to(ops.weights.device()).to(ops.precision) / 255).permute({0, 3, 1, 2});
}

Interpreted<at::Tensor> interpret(TorchOps& ops, const Spotted<at::Tensor>& spotted,
                                  const std::vector<std::vector<Spot>>& spots, const std::vector<std::vector<int>>& strips) {
  const at::Device device = spotted.heat.device();
  const int sequences = count_of(spots), columns = static_cast<int>(spotted.heat.size(3));
  int tokens = 1;
  for (const std::vector<Spot>& sequence : spots) tokens = std::max(tokens, count_of(sequence));
  tokens = (tokens + 15) / 16 * 16;  // Few shapes, so that few kernels are compiled.

  std::vector<at::Tensor> pieces;
  for (int level = 0; level < kLevelCount; ++level) {
    const at::Tensor& map = spotted.features[level];
    std::vector<std::int64_t> cells;
    for (int s = 0; s < sequences; ++s) {
      for (int t = 0; t < tokens * kLevelTaps[level]; ++t) {
        const int i = t / kLevelTaps[level];
        const bool padding = i >= count_of(spots[s]);
        cells.push_back(padding ? 0 : strips[s][i] * map.size(2) * map.size(3) + tap_cell(spots[s][i], level, t % kLevelTaps[level], columns));
      }
    }
    const at::Tensor taps = map.permute({0, 2, 3, 1}).flatten(0, 2).index_select(0, tensor_of(cells, {count_of(cells)}, device));
    pieces.push_back(taps.view({sequences, tokens, -1}));
  }
  Geometry all;
  for (const std::vector<Spot>& sequence : spots) {
    const Geometry geometry = geometry_of(sequence, tokens);
    append(all.identity, geometry.identity);
    append(all.angles, geometry.angles);
    append(all.bias, geometry.bias);
  }
  pieces.push_back(tensor_of(all.identity, {sequences, tokens, kIdentityWidth}, device).to(ops.precision));
  return interpreter(ops, at::cat(pieces, 2), tensor_of(all.angles, {sequences, 1, tokens, kHeadWidth}, device),
                     tensor_of(all.bias, {sequences, 1, tokens, tokens}, device).to(ops.precision));
}

at::Tensor loss_of(TorchOps& ops, std::span<const Bundle> bundles, Tally& tally) {
  std::vector<std::uint8_t> cells;
  std::vector<at::Tensor> wanted;
  for (const Bundle& bundle : bundles) {
    append(cells, bundle.cells);
    wanted.push_back(tensor_of(bundle.heat, {kBundleStrips, kFamilyCount, kRows, kSampleColumns}, ops.weights.device()));
  }
  const Spotted<at::Tensor> spotted = spotter(ops, cell_tensor(ops, cells, kSampleColumns));
  const at::Tensor heat = spotted.heat.to(at::kFloat, false, false, at::MemoryFormat::Contiguous);
  const at::Tensor seen = heat.detach().cpu().view({count_of(bundles), -1});

  std::vector<std::vector<Label>> truth;
  std::vector<std::vector<Spot>> spots(bundles.size());
  std::vector<std::vector<int>> strips(bundles.size());
  for (int b = 0; b < count_of(bundles); ++b) {
    truth.push_back(match_spots(bundles[b], values_of(seen[b])));
    for (const Label& token : truth.back()) {
      spots[b].push_back(token.spot);
      const std::vector<int>& staves = bundles[b].staves;
      strips[b].push_back(b * kBundleStrips + static_cast<int>(std::ranges::find(staves, token.spot.staff) - staves.begin()));
    }
  }
  const Interpreted<at::Tensor> read = interpret(ops, spotted, spots, strips);
  const at::Tensor losses =
      at::stack({heat_loss(heat, at::cat(wanted)), class_loss(read.logits, truth), link_loss(read.links, truth)}) / kSymbolsPerBundle;

  const at::Tensor logits = read.logits.detach().to(at::kFloat).cpu(), sums = losses.detach().cpu();
  for (int b = 0; b < count_of(bundles); ++b) count_errors(bundles[b], truth[b], values_of(logits[b]), tally);
  tally += {static_cast<double>(bundles.size()), values_of(sums)[0], values_of(sums)[1], values_of(sums)[2]};
  return losses.sum() / count_of(bundles);
}

}  // namespace primavista
