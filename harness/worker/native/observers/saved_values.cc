#include "harness/worker/native/observers/saved_values.h"

#include <ATen/SequenceNumber.h>
#include <ATen/ops/empty.h>

#include <atomic>
#include <memory>
#include <utility>

#include "harness/worker/native/snapshots/value_hashes.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

// Global, because a RecordFunction callback cannot capture anything.
std::atomic<SavedValues*> watching_values = nullptr;

// Undefined if the storage is gone.
at::Tensor AsBytes(const WeakStorage& weak) {
  const c10::Storage storage(weak.lock());
  if (!storage || oracles::IsInvalidated(storage)) return {};
  return at::empty({0}, at::dtype(at::kByte).device(storage.device())).set_(storage);
}

at::Tensor CopyOnCpu(const at::Tensor& bytes) {
  return bytes.to(at::kCPU, at::kByte, /*non_blocking=*/false, /*copy=*/true);
}

}  // namespace

bool SavedValues::Kept::Exchange() {
  const oracles::Unobserved unobserved;
  const at::Tensor bytes = AsBytes(storage);
  if (!bytes.defined()) return false;
  at::Tensor shown = CopyOnCpu(bytes);
  if (HashValues(shown) != shown_hash) return false;
  bytes.copy_(hidden);
  shown_hash = HashValues(hidden);
  hidden = std::move(shown);
  shows_own = !shows_own;
  return true;
}

void SavedValues::BeginEvent(const LiveSnapshot& before) {
  std::erase_if(kept_, [](const auto& entry) { return entry.second.storage.expired(); });
  inputs_.clear();
  for (const at::Tensor& input : before.tensors)
    inputs_.insert(input.storage().unsafeGetStorageImpl());
  first_node_ = at::sequence_number::peek();
  if (kept_.empty() || hook_ != 0) return;
  watching_values = this;
  const auto enter = [](const at::RecordFunction& node) -> std::unique_ptr<at::ObserverContext> {
    if (SavedValues* const values = watching_values) values->BeforeNode(node);
    return nullptr;
  };
  hook_ = at::addThreadLocalCallback(
      at::RecordFunctionCallback(enter).scopes({at::RecordScope::BACKWARD_FUNCTION}));
}

template <class Predicate>
void SavedValues::Show(const Predicate& wants_own) {
  const std::scoped_lock lock(mutex_);
  for (auto entry = kept_.begin(); entry != kept_.end();) {
    Kept& kept = entry->second;
    const bool stays = kept.shows_own == wants_own(kept) || kept.Exchange();
    entry = stays ? std::next(entry) : kept_.erase(entry);
  }
}

void SavedValues::BeforeNode(const at::RecordFunction& node) {
  const auto number = static_cast<std::uint64_t>(node.seqNr());
  Show([&](const Kept& kept) {
    return node.forwardThreadId() == kept.thread && number >= kept.first_node &&
           number < kept.end_node;
  });
}

void SavedValues::EndEvent() {
  StopWatching();
  Show([](const Kept&) { return false; });
}

void SavedValues::Keep(const at::Tensor& result) {
  const c10::StorageImpl* const storage = result.storage().unsafeGetStorageImpl();
  if (result.is_leaf() || inputs_.contains(storage) || !just_kept_.insert(storage).second) return;
  const WeakStorage weak = result.storage().getWeakStorageImpl();
  kept_.insert_or_assign(storage, Kept{.storage = weak,
                                       .hidden = CopyOnCpu(AsBytes(weak)),
                                       .thread = at::RecordFunction::currentThreadId(),
                                       .first_node = first_node_,
                                       .end_node = at::sequence_number::peek()});
}

void SavedValues::NoteAligned() {
  for (const c10::StorageImpl* const storage : std::exchange(just_kept_, {})) {
    Kept& kept = kept_.at(storage);
    kept.shown_hash = HashValues(AsBytes(kept.storage));
  }
}

void SavedValues::StopWatching() {
  if (hook_ == 0) return;
  at::removeCallback(std::exchange(hook_, 0));
  SavedValues* self = this;
  watching_values.compare_exchange_strong(self, nullptr);
}

}  // namespace branchsmith::worker
