// The memory around a call's arguments that are slices of larger tensors. Their own values do not
// show a write that spills over into their neighbours.
#pragma once

#include <string>
#include <vector>

#include "harness/worker/native/snapshots/walker.h"

namespace branchsmith::worker {

class Surroundings {
 public:
  void BeforeEvent(const std::vector<at::Tensor>& tensors, const oracles::Snapshot& before);
  // The access of each argument whose storage has changed outside all the tensors in `after`.
  std::vector<std::string> AfterEvent(const LiveSnapshot& after);

 private:
  struct Watched {
    at::Tensor bytes;  // all of the storage
    at::Tensor copy;
    std::string access;
  };
  std::vector<Watched> watched_;
};

}  // namespace branchsmith::worker
