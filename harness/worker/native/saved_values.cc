#include "harness/worker/native/saved_values.h"

#include <algorithm>
#include <utility>

namespace branchsmith::worker {

void SavedValues::NoteInputs(const Frozen& before) {
  std::erase_if(moved_, [](const Moved& moved) { return moved.tensor.expired(); });
  settled_.clear();
  for (const at::Tensor& input : before.tensors)
    settled_.insert(input.storage().unsafeGetStorageImpl());
}

void SavedValues::Protect(const Frozen& after, int node) {
  const at::Tensor& result = after.TensorAt(node);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the tensor is about to lose it.
  const c10::Storage own = result.storage();
  if (result.is_leaf() || settled_.contains(own.unsafeGetStorageImpl())) return;
  const c10::Storage aligned = result.new_empty({0}, at::kByte).set_(own).clone().storage();
  settled_.insert(aligned.unsafeGetStorageImpl());
  for (const at::Tensor& tensor : after.tensors) {
    if (!tensor.storage().is_alias_of(own)) continue;
    // The node that made a tensor saves an alias of it, which stays behind. A later node of the
    // same call saves the tensor itself, and so holds a reference besides Python's and ours.
    const auto ours =
        std::ranges::count_if(after.tensors, [&](const auto& t) { return t.is_same(tensor); });
    if (std::cmp_greater(tensor.use_count(), ours + 1)) {
      moved_.push_back({WeakTensor(tensor.getIntrusivePtr()), own, aligned,
                        tensor.unsafeGetTensorImpl()->version_counter().current_version()});
    }
    tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(aligned);
  }
}

void SavedValues::ShowOwn(bool shows) {
  for (const Moved& moved : moved_) {
    const auto tensor = moved.tensor.lock();
    if (!tensor.defined() || !tensor->storage().is_alias_of(shows ? moved.aligned : moved.own))
      continue;
    if (shows && tensor->version_counter().current_version() != moved.version) continue;
    tensor->set_storage_keep_dtype(shows ? moved.own : moved.aligned);
  }
}

}  // namespace branchsmith::worker
