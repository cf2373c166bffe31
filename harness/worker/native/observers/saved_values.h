// After a call its results are overwritten with eager's values, but autograd may have saved them. A
// compiled backward pass can combine a saved result with statistics of it, such as its mean, and
// the two must match. So the call's own values are put back while autograd runs that call's nodes.
//
// The values are exchanged in place, because a CUDA graph needs its results to keep their memory.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "harness/worker/native/snapshots/storage_serials.h"
#include "harness/worker/native/snapshots/walker.h"

namespace branchsmith::worker {

class SavedValues {
 public:
  SavedValues() = default;
  SavedValues(const SavedValues&) = delete;
  SavedValues& operator=(const SavedValues&) = delete;
  ~SavedValues() { StopWatching(); }

  void BeginEvent(const LiveSnapshot& before);
  // Shows the aligned values everywhere.
  void EndEvent();
  // Before a result is overwritten with eager's values, and after all of them have been.
  void Keep(const at::Tensor& result);
  void NoteAligned();

 private:
  struct Kept {
    // False if the storage is gone, or the script or a CUDA graph has written to it since.
    bool Exchange();

    WeakStorage storage;
    at::Tensor hidden;  // the bytes that it does not show now
    std::uint64_t shown_hash = 0;
    bool shows_own = false;
    // The autograd nodes that its call has made.
    std::uint64_t thread = 0;
    std::uint64_t first_node = 0;
    std::uint64_t end_node = 0;
  };

  void BeforeNode(const at::RecordFunction& node);
  // Shows the own values of those that `wants_own` picks, and the aligned values of the rest.
  template <class Predicate>
  void Show(const Predicate& wants_own);
  void StopWatching();

  std::mutex mutex_;
  std::unordered_map<const c10::StorageImpl*, Kept> kept_;
  std::unordered_set<const c10::StorageImpl*> inputs_;
  std::unordered_set<const c10::StorageImpl*> just_kept_;
  std::uint64_t first_node_ = 0;
  at::CallbackHandle hook_ = 0;
};

}  // namespace branchsmith::worker
