#include "train/words_lesson.h"

#include "base/archive.h"
#include "network/words_network.h"
#include "synth/words_sample.h"
#include "train/lesson.h"

namespace primavista {
namespace {

constexpr int kFrames = kSampleLineWidth / kFrameWidth, kTokens = kSampleLineWidth / kLineTokenWidth;
constexpr auto kSpace = static_cast<std::int64_t>(kAlphabet.find(' '));
constexpr int kCountedLines = 32, kCountedEvery = 8;  // Counting makes the host wait for the device.

// A line as the network takes it, and the answers.
struct Worked {
  std::vector<std::uint8_t> cells;
  std::vector<int> crops;
  std::vector<std::int64_t> text = std::vector<std::int64_t>(kFrames);
  std::int64_t length = 0;

  // Of the letter that covers each frame; 0 where there is none.
  std::vector<std::int64_t> letters = std::vector<std::int64_t>(kFrames), kinds = letters;
  std::vector<float> traits = std::vector<float>(std::size_t{kFrames} * kTraitCount);
};

Worked work_out(const LineSample& line) {
  Worked worked{line_cells(line.ink), line.crops};
  for (const SetLetter& letter : line.letters) {
    const auto code = static_cast<std::int64_t>(kAlphabet.find(letter.code));
    if (worked.length < kFrames) worked.text[worked.length++] = code;
    if (letter.code == ' ') continue;
    const int first = std::min(nearest(letter.left / kFrameWidth), kFrames - 1);
    for (int frame = first; frame < std::max(first + 1, nearest(letter.right / kFrameWidth)); ++frame) {
      worked.letters[frame] = code;
      worked.kinds[frame] = static_cast<std::int64_t>(letter.kind);
      std::ranges::copy(letter.traits, &worked.traits[static_cast<std::size_t>(frame) * kTraitCount]);
    }
  }
  return worked;
}

// Compares each run of frames under one letter with what was emitted there.
void count_errors(const Worked& line, const std::int64_t* best, Tally& tally) {
  const auto emits = [](std::int64_t code) { return code != 0 && code != kSpace; };
  for (int first = 0, end = 0; first < kFrames; first = end) {
    const std::int64_t truth = line.letters[first];
    while (end < kFrames && line.letters[end] == truth) ++end;
    const bool any = std::any_of(best + first, best + end, emits);
    if (truth != 0) ++tally.notes;
    if (truth == 0 ? any : std::count(best + first, best + end, truth) == 0)
      ++(truth == 0 ? tally.ghosts : any ? tally.misread : tally.missed);
  }
}

class LineBatch {
 public:
  LineBatch(std::vector<Worked> lines, at::Device device, bool counted) : counted_(counted) {
    const std::int64_t count = count_of(lines);
    const auto all = [&](auto member) { return gathered<Worked>(lines, member, device).view({count, -1}); };
    cells_ = all(&Worked::cells).view({count, kLineRows, kFrames, kLineChannels}).permute({0, 3, 1, 2});
    crops_ = all(&Worked::crops).view({count, 1, 1, kTokens});
    text_ = all(&Worked::text);
    letters_ = all(&Worked::letters).unsqueeze(2);
    kinds_ = all(&Worked::kinds).unsqueeze(2);
    traits_ = all(&Worked::traits).view({count, kFrames, kTraitCount});
    for (const Worked& line : lines) lengths_.push_back(line.length);
    lines.resize(std::min(count_of(lines), kCountedLines));
    lines_ = std::move(lines);

    struct Shared {
      std::vector<float> angles, bias;
    };
    static const std::array kShared = {Shared{line_angles(kTokens), line_bias(std::vector<int>(kTokens))}};
    angles_ = gathered<Shared>(kShared, &Shared::angles, device).view({1, 1, kTokens, kHeadWidth});
    bias_ = gathered<Shared>(kShared, &Shared::bias, device).view({1, 1, kTokens, kTokens});
  }

  at::Tensor operator()(TorchOps& ops, Tally& tally, int /*threads*/) const {
    const std::int64_t count = count_of(lengths_);
    const at::Tensor bias = at::where(crops_ == crops_.transpose(2, 3), bias_, kOtherCropBias);
    const auto logits = line_reader(ops, cells_.to(ops.precision).div_(255), angles_, bias)
                            .to(at::kFloat)
                            .view({count, kFrames, kFrameLogits})
                            .split_with_sizes({kLetterCount, kTextKindCount, 2, 2}, 2);
    const at::Tensor chances = logits[0].log_softmax(2), covered = letters_ > 0;

    // CTC alone may emit a letter anywhere. This keeps it over the letter's ink, which places syllables.
    const at::Tensor allowed = at::cat({letters_, at::zeros_like(letters_), at::full_like(letters_, kSpace)}, 2);
    const at::Tensor chosen = chances.gather(2, allowed).exp();
    const at::Tensor in_place = chosen.narrow(2, 0, 1) * covered + chosen.narrow(2, 1, 2).sum(2, true);
    const at::Tensor traits =
        at::binary_cross_entropy_with_logits(logits[2], traits_.narrow(2, 0, 2), {}, {}, at::Reduction::None) +
        at::smooth_l1_loss(logits[3], traits_.narrow(2, 2, 2), at::Reduction::None, 0.2);
    // Naming the letter over each frame, blank and space apart, shortens the plateau with which CTC begins.
    const at::Tensor codes = at::arange(kLetterCount, letters_.options());
    const at::Tensor naming =
        logits[0].masked_fill(codes.eq(0).logical_or(codes.eq(kSpace)), -1e4).log_softmax(2).gather(2, letters_);
    const at::Tensor frame_losses = traits.sum(2, true) - naming - logits[1].log_softmax(2).gather(2, kinds_);
    const at::Tensor reading = at::ctc_loss(chances.transpose(0, 1), text_, std::vector<std::int64_t>(count, kFrames),
                                            lengths_, 0, at::Reduction::Sum, true);
    constexpr double kLettersInLine = 20;
    const at::Tensor losses =
        at::stack({-0.25 * (in_place + 1e-6).log().sum(), reading, 0.06 * (frame_losses * covered).sum()}) /
        kLettersInLine;
    if (counted_) add_to(tally, losses.detach().cpu(), chances.detach().narrow(0, 0, count_of(lines_)).argmax(2).cpu());
    return losses.sum() / count;
  }

 private:
  void add_to(Tally& tally, const at::Tensor& losses, const at::Tensor& best) const {
    const float* sums = losses.const_data_ptr<float>();
    tally += {static_cast<double>(lengths_.size()), sums[0], sums[1], sums[2]};
    for (int i = 0; i < count_of(lines_); ++i) count_errors(lines_[i], best[i].const_data_ptr<std::int64_t>(), tally);
  }

  bool counted_;
  std::vector<Worked> lines_;
  std::vector<std::int64_t> lengths_;
  at::Tensor cells_, crops_, text_, letters_, kinds_, traits_, angles_, bias_;
};

class WordsLesson : public Lesson {
 public:
  explicit WordsLesson(WordsStock stock) : stock_(std::move(stock)) {}

  void blank_pass(TorchOps& ops) const override {
    const auto blank = [&](at::IntArrayRef shape) { return at::zeros(shape, at::TensorOptions(ops.weights.device())); };
    line_reader(ops, blank({1, kLineChannels, kLineRows, 16}), blank({1, 1, 8, kHeadWidth}), blank({1, 1, 8, 8}));
  }

  int usual_count(at::Device device) const override { return device.is_cuda() ? 256 : 16; }

  // No line recurs, so none is held out.
  Exercise draw(Split split, std::int64_t first, int count, at::Device device) const override {
    if (split == Split::held_out) return {};
    std::vector<Worked> lines;
    lines.reserve(count);
    for (int i = 0; i < count; ++i) lines.push_back(work_out(draw_line(stock_, first + i)));
    return LineBatch(std::move(lines), device, !device.is_cuda() || first / count % kCountedEvery == 0);
  }

 private:
  WordsStock stock_;
};

}  // namespace

std::shared_ptr<const Lesson> words_lesson(const std::filesystem::path& stock) {
  return std::make_shared<WordsLesson>(load_archive<WordsStock>(stock / WordsStock::kName));
}

}  // namespace primavista
