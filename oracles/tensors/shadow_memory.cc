#include "oracles/tensors/shadow_memory.h"

#include <utility>

#include "oracles/tensors/rounding.h"
#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

constexpr std::size_t kBytesBetweenSweeps = std::size_t{16} << 20;
constexpr std::size_t kBytesPerEntry = 16 << 10;

at::Tensor WholeStorage(const at::Tensor& tensor) {
  return tensor.as_strided({StorageLength(tensor)}, {1}, 0);
}

at::Tensor ViewLike(const at::Tensor& flat, const at::Tensor& tensor) {
  return flat.as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

}  // namespace

bool ShadowMemory::Covers(const at::Tensor& tensor) {
  return tensor.defined() && IsPlain(tensor) && !tensor.is_meta() && !tensor.is_conj() &&
         !tensor.is_neg();
}

const ShadowMemory::Entry* ShadowMemory::Find(const at::Tensor& tensor) const {
  if (!Covers(tensor)) return nullptr;
  const auto found = entries_.find(tensor.storage().unsafeGetStorageImpl());
  const bool fits = found != entries_.end() && found->second.dtype == tensor.scalar_type() &&
                    found->second.bytes == tensor.storage().nbytes();
  return fits ? &found->second : nullptr;
}

ShadowMemory::Entry& ShadowMemory::FindOrAdd(const at::Tensor& tensor) {
  const c10::Storage& storage = tensor.storage();
  if (Find(tensor) != nullptr) return entries_.at(storage.unsafeGetStorageImpl());
  bytes_since_sweep_ += storage.nbytes() + kBytesPerEntry;
  if (bytes_since_sweep_ > kBytesBetweenSweeps) {
    bytes_since_sweep_ = 0;
    std::erase_if(entries_, [](const auto& entry) { return entry.second.storage.expired(); });
  }
  Entry entry{storage.getWeakStorageImpl(), tensor.scalar_type(), storage.nbytes(),
              std::vector<at::Tensor>(lanes_)};
  return entries_.insert_or_assign(storage.unsafeGetStorageImpl(), std::move(entry)).first->second;
}

bool ShadowMemory::Differs(const at::Tensor& tensor, int lane) const {
  const Entry* entry = Find(tensor);
  return entry != nullptr && entry->lanes[lane].defined();
}

at::Tensor ShadowMemory::Read(const at::Tensor& tensor, int lane) const {
  if (Differs(tensor, lane)) return ViewLike(Find(tensor)->lanes[lane], tensor);
  return tensor.to(Widened(tensor.scalar_type()), /*non_blocking=*/false, /*copy=*/true);
}

at::Tensor ShadowMemory::Open(const at::Tensor& tensor, int lane) {
  at::Tensor& flat = FindOrAdd(tensor).lanes[lane];
  if (!flat.defined()) flat = WholeStorage(tensor).to(Widened(tensor.scalar_type()), false, true);
  return ViewLike(flat, tensor);
}

void ShadowMemory::Write(const at::Tensor& tensor, int lane, const at::Tensor& values) {
  const bool fits = values.scalar_type() == Widened(tensor.scalar_type()) &&
                    values.strides() == tensor.strides() && values.storage_offset() == 0 &&
                    tensor.storage_offset() == 0 && tensor.numel() == StorageLength(tensor) &&
                    values.numel() == StorageLength(values) && values.storage().use_count() == 1;
  if (fits) {
    FindOrAdd(tensor).lanes[lane] = WholeStorage(values);
  } else {
    Overwrite(Open(tensor, lane), values);
  }
}

void ShadowMemory::Forget(const at::Tensor& tensor) {
  if (Covers(tensor)) entries_.erase(tensor.storage().unsafeGetStorageImpl());
}

void ShadowMemory::ForgetIfUnchanged(const at::Tensor& tensor, int lane) {
  if (!Differs(tensor, lane)) return;
  at::Tensor& flat = FindOrAdd(tensor).lanes[lane];
  if (flat.equal(WholeStorage(tensor).to(flat.scalar_type()))) flat = at::Tensor();
}

}  // namespace branchsmith::oracles
