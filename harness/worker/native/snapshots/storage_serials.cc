#include "harness/worker/native/snapshots/storage_serials.h"

#include <atomic>
#include <memory>
#include <utility>

namespace branchsmith::worker {
namespace {

// Global, because a RecordFunction callback cannot capture anything.
std::atomic<StorageSerials*> logging_serials = nullptr;

std::uintptr_t StorageAddress(const at::Tensor& tensor) {
  return reinterpret_cast<std::uintptr_t>(
      tensor.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl());
}

}  // namespace

int StorageSerials::Of(const at::Tensor& tensor) {
  WeakStorage weak = tensor.unsafeGetTensorImpl()->unsafe_storage().getWeakStorageImpl();
  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= prune_at_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.storage.expired(); });
    prune_at_ = (2 * entries_.size()) + 1024;
  }
  const auto [entry, is_new] =
      entries_.try_emplace(StorageAddress(tensor), Entry{std::move(weak), count_});
  if (is_new) ++count_;
  return entry->second.serial;
}

int StorageSerials::Find(std::uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(address);
  return found == entries_.end() ? -1 : found->second.serial;
}

void StorageSerials::LogUses() {
  logging_serials = this;
  const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    if (StorageSerials* const serials = logging_serials) {
      for (const c10::IValue& argument : call.inputs()) serials->NoteUse(argument);
    }
    return nullptr;
  };
  hook_ = at::addThreadLocalCallback(
      at::RecordFunctionCallback(enter).needsInputs(true).scopes({at::RecordScope::FUNCTION}));
}

void StorageSerials::StopLogging() {
  if (hook_ == 0) return;
  at::removeCallback(std::exchange(hook_, 0));
  StorageSerials* self = this;
  logging_serials.compare_exchange_strong(self, nullptr);
}

void StorageSerials::NoteUse(const c10::IValue& argument) {
  if (argument.isList()) {
    for (const c10::IValue& item : argument.toListRef()) NoteUse(item);
  } else if (argument.isTensor()) {
    const int serial = Find(StorageAddress(argument.toTensor()));
    const std::scoped_lock lock(mutex_);
    if (serial >= 0) used_.insert(serial);
  }
}

std::vector<int> StorageSerials::TakeUses() {
  const std::scoped_lock lock(mutex_);
  const std::set<int> used = std::exchange(used_, {});
  return {used.begin(), used.end()};
}

}  // namespace branchsmith::worker
