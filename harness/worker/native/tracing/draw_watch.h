// Notes how each random operator of an event lays its numbers out. Two runs that end in the same
// generator state, and whose draws match, have put the same numbers in the same places.
#pragma once

#include <ATen/record_function.h>

#include <cstdint>
#include <mutex>
#include <vector>

namespace branchsmith::worker {

class DrawWatch {
 public:
  void Start();
  // A hash for each draw since Start.
  std::vector<std::uint64_t> Stop();

 private:
  void See(const at::RecordFunction& call);

  std::mutex mutex_;
  std::vector<std::uint64_t> draws_;
  at::CallbackHandle hook_ = 0;
};

// The compiled side may have more draws, which the compiler makes for itself.
bool HasDrawsOf(const std::vector<std::uint64_t>& compiled,
                const std::vector<std::uint64_t>& eager);

}  // namespace branchsmith::worker
