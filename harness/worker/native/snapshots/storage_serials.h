// Numbers the storages that a run's snapshots meet, and can log which of them the script uses.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/record_function.h>

#include <cstdint>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

namespace branchsmith::worker {

using WeakStorage = c10::weak_intrusive_ptr<c10::StorageImpl>;

class StorageSerials {
 public:
  StorageSerials() = default;
  StorageSerials(const StorageSerials&) = delete;
  StorageSerials& operator=(const StorageSerials&) = delete;
  ~StorageSerials() { StopLogging(); }

  int Of(const at::Tensor& tensor);
  // By the address of its StorageImpl; -1 if it has no serial.
  [[nodiscard]] int Find(std::uintptr_t address) const;

  // Of the operators on this thread and on autograd's.
  void LogUses();
  void StopLogging();
  std::vector<int> TakeUses();

 private:
  struct Entry {
    WeakStorage storage;  // keeps its address from being used again
    int serial;
  };

  void NoteUse(const c10::IValue& argument);

  mutable std::mutex mutex_;
  std::unordered_map<std::uintptr_t, Entry> entries_;
  int count_ = 0;
  std::size_t prune_at_ = 0;
  std::set<int> used_;
  at::CallbackHandle hook_ = 0;
};

}  // namespace branchsmith::worker
