// Keeps alignment away from what autograd has saved. A compiled backward pass may recompute from a
// saved result and from statistics of it, which have to stay consistent with each other.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "harness/worker/native/held_tensors.h"
#include "harness/worker/native/walker.h"

namespace branchsmith::worker {

class SavedValues {
 public:
  void NoteInputs(const Frozen& before);
  // Moves a result that is about to be overwritten to a copy of its memory.
  void Protect(const Frozen& after, int node);
  // During a backward pass, the results that were saved as such show their own values again.
  void ShowOwn(bool shows);

 private:
  struct Moved {
    WeakTensor tensor;
    c10::Storage own;
    c10::Storage aligned;
    std::uint32_t version;
  };

  std::unordered_set<const c10::StorageImpl*> settled_;  // inputs, and the copies
  std::vector<Moved> moved_;
};

}  // namespace branchsmith::worker
