// Sees each random operator of an event. Two runs that end in the same generator state, and whose
// draws are laid out alike, have put the same numbers in the same places.
#pragma once

#include <ATen/core/Generator.h>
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
  std::uint64_t state = 0;  // a hash of the generator's, before
  // A hash of that and of what is drawn. A draw that is seen twice, or is repeated by a checkpoint,
  // has the same.
  std::uint64_t origin = 0;
  // Inductor takes the seeds of a graph's draws at once, and then draws in any order. For those, a
  // hash that they share, and the place of this one in the program.
  std::uint64_t seeding = 0;
  std::int64_t site = 0;
};

// A generator, and a hash of the state from which it drew.
struct DrawStart {
  at::Generator generator;
  std::uint64_t state = 0;
};

class DrawWatch {
 public:
  // `on_draw` may overwrite the tensor.
  void Start(std::function<void(const Draw&)> on_draw);
  // A hash of the layout of each draw since Start.
  std::vector<std::uint64_t> Stop();
  // Whether a generator is back where a draw since Start began, and so would repeat that draw.
  [[nodiscard]] bool HasRewound() const;
  void ForgetStarts();

 private:
  void NoteLayout(const at::RecordFunction& call);

  std::mutex mutex_;
  std::function<void(const Draw&)> on_draw_;
  std::vector<std::uint64_t> layouts_;
  std::vector<DrawStart> starts_;
  at::CallbackHandle hook_ = 0;
};

// The compiled side may have more draws, which the compiler makes for itself.
bool HasDrawsOf(const std::vector<std::uint64_t>& compiled,
                const std::vector<std::uint64_t>& eager);

}  // namespace branchsmith::worker
