// Sees each random operator of an event. Two runs that end in the same generator state, and whose
// draws are laid out alike, have put the same numbers in the same places.
#pragma once

#include <ATen/record_function.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "oracles/tensors/quantiles.h"

namespace branchsmith::worker {

// A tensor that has just been filled with random numbers.
struct Draw {
  oracles::Distribution distribution;
  at::Tensor filled;
  // A hash of the generator's state before. A draw that is seen twice, or is repeated by a
  // checkpoint, has the same.
  std::uint64_t origin = 0;
};

class DrawWatch {
 public:
  // `on_draw` may overwrite the tensor.
  void Start(std::function<void(const Draw&)> on_draw);
  // A hash of the layout of each draw since Start.
  std::vector<std::uint64_t> Stop();

 private:
  void NoteLayout(const at::RecordFunction& call);

  std::mutex mutex_;
  std::function<void(const Draw&)> on_draw_;
  std::vector<std::uint64_t> layouts_;
  at::CallbackHandle hook_ = 0;
};

// The compiled side may have more draws, which the compiler makes for itself.
bool HasDrawsOf(const std::vector<std::uint64_t>& compiled,
                const std::vector<std::uint64_t>& eager);

}  // namespace branchsmith::worker
