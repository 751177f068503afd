// What a training run teaches. The trainer knows nothing else about the networks or their samples.
#pragma once

#include <functional>

#include "train/tally.h"
#include "train/torch_ops.h"

namespace primavista {

// A batch that is ready on the device. It returns its mean loss and adds to the tally, and may use so many threads.
using Exercise = std::function<at::Tensor(TorchOps& ops, Tally& tally, int threads)>;

enum class Split : std::uint8_t { training, held_out };

class Lesson {
 public:
  virtual ~Lesson() = default;

  // Runs the networks once on blank input, which asks for every weight.
  virtual void blank_pass(TorchOps& ops) const = 0;

  // How many samples suit a GPU, or one core, in a step. A multiple of 4.
  virtual int usual_count(at::Device device) const = 0;

  // The samples numbered from `first` on; an empty function if the split has none. Many threads call this at once.
  virtual Exercise draw(Split split, std::int64_t first, int count, at::Device device) const = 0;
};

// One member of every item, end to end on the device.
template <class Item, class Owner, class T>
at::Tensor gathered(std::span<const Item> items, std::vector<T> Owner::* member, at::Device device) {
  std::int64_t size = 0;
  for (const Item& item : items) size += count_of(item.*member);
  const at::Tensor all = at::empty({size}, at::TensorOptions().dtype<T>().pinned_memory(device.is_cuda()));
  T* next = all.data_ptr<T>();
  for (const Item& item : items) next = std::ranges::copy(item.*member, next).out;
  return all.to(at::TensorOptions(device).dtype<T>(), /*non_blocking=*/true);
}

}  // namespace primavista
