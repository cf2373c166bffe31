#include "oracles/tensors/shadow_memory.h"

#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/where.h>

#include <algorithm>
#include <utility>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

constexpr std::size_t kBytesBetweenSweeps = std::size_t{16} << 20;
constexpr std::size_t kBytesPerEntry = 16 << 10;

// A complex number takes two places, so that a tensor and its `view_as_real` share their bounds.
at::Tensor WholeStorage(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.is_conj() ? tensor.conj() : tensor;
  const at::Tensor flat = plain.as_strided({StorageLength(tensor)}, {1}, 0);
  return tensor.is_complex() ? at::view_as_real(flat).view({-1}) : flat;
}

at::Tensor ViewLike(const at::Tensor& flat, const at::Tensor& tensor) {
  const at::Tensor elements = tensor.is_complex() ? at::view_as_complex(flat.view({-1, 2})) : flat;
  return elements.as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

bool FillsStorage(const at::Tensor& tensor) {
  return tensor.numel() == StorageLength(tensor) && tensor.is_non_overlapping_and_dense();
}

// The values, laid out as the storage of a `tensor` that fills it.
at::Tensor AsStorage(const at::Tensor& values, const at::Tensor& tensor) {
  if (values.strides() == tensor.strides() && FillsStorage(values) && !values.is_conj() &&
      values.storage().use_count() == 1 && values.use_count() == 1) {
    return WholeStorage(values);
  }
  return WholeStorage(values.new_empty_strided(tensor.sizes(), tensor.strides()).copy_(values));
}

}  // namespace

bool ShadowMemory::Covers(const at::Tensor& tensor) {
  return tensor.defined() && IsPlain(tensor) && !tensor.is_meta() && !tensor.is_neg() &&
         !at::isBitsType(tensor.scalar_type());
}

bool ShadowMemory::HasStorageOf(const at::Tensor& tensor) const {
  if (!Covers(tensor)) return false;
  const auto found = entries_.find(tensor.storage().unsafeGetStorageImpl());
  return found != entries_.end() && (is_backward_ || !found->second.is_for_backward);
}

const ShadowMemory::Entry* ShadowMemory::Find(const at::Tensor& tensor) const {
  if (!HasStorageOf(tensor)) return nullptr;
  const Entry& entry = entries_.at(tensor.storage().unsafeGetStorageImpl());
  const bool fits = entry.dtype == c10::toRealValueType(tensor.scalar_type()) &&
                    entry.bytes == tensor.storage().nbytes();
  return fits ? &entry : nullptr;
}

ShadowMemory::Entry& ShadowMemory::FindOrAdd(const at::Tensor& tensor) {
  const c10::Storage& storage = tensor.storage();
  if (Has(tensor)) return entries_.at(storage.unsafeGetStorageImpl());
  bytes_since_sweep_ += storage.nbytes() + kBytesPerEntry;
  if (bytes_since_sweep_ > kBytesBetweenSweeps) {
    bytes_since_sweep_ = 0;
    std::erase_if(entries_, [](const auto& entry) { return entry.second.storage.expired(); });
  }
  Entry entry{storage.getWeakStorageImpl(), c10::toRealValueType(tensor.scalar_type()),
              storage.nbytes()};
  return entries_.insert_or_assign(storage.unsafeGetStorageImpl(), std::move(entry)).first->second;
}

// IEEE 754 does not say which bits arithmetic gives to a NaN.
Bound ShadowMemory::ReadInAnotherDtype(const at::Tensor& tensor) const {
  Bound bound = Exactly(tensor);
  const Entry& entry = entries_.at(tensor.storage().unsafeGetStorageImpl());
  if (!entry.flat.center.defined() || !entry.flat.radius.defined() || tensor.is_complex() ||
      entry.bytes != tensor.storage().nbytes())
    return bound;
  const auto width = [](at::ScalarType of) { return static_cast<std::int64_t>(elementSize(of)); };
  const at::Tensor is_computed_nan = entry.flat.center.isnan() & entry.flat.radius.gt(0);
  const at::Tensor bytes = is_computed_nan.repeat_interleave(width(entry.dtype));
  const std::int64_t step = width(tensor.scalar_type());
  if (bytes.numel() < StorageLength(tensor) * step || !bytes.any().item<bool>()) return bound;
  const at::Tensor is_open = ViewLike(bytes.unfold(0, step, step).any(1), tensor);
  bound.radius = is_open.to(at::kDouble).masked_fill(is_open, kInfinity);
  bound.history.Merge({.reason = Reason::kUndefined, .has_steps = true});
  return bound;
}

Bound ShadowMemory::Read(const at::Tensor& tensor) const {
  const Entry* entry = Find(tensor);
  if (entry == nullptr) return HasStorageOf(tensor) ? ReadInAnotherDtype(tensor) : Exactly(tensor);
  const auto values_in = [&](const at::Tensor& flat) {
    return tensor.is_conj() ? ViewLike(flat, tensor).conj_physical() : ViewLike(flat, tensor);
  };
  const Bound& flat = entry->flat;
  Bound bound{.center = flat.center.defined() ? values_in(flat.center) : Exactly(tensor).center,
              .radius = flat.radius.defined() ? ViewLike(flat.radius, tensor) : at::Tensor(),
              .history = flat.history};
  for (const at::Tensor& choice : flat.choices) bound.choices.push_back(values_in(choice));
  if (tensor.sizes() != entry->sizes || tensor.strides() != entry->strides) bound.history.Merge({});
  return bound;
}

void ShadowMemory::Write(const at::Tensor& tensor, const Bound& bound) {
  if (tensor.numel() == 0) return;
  const bool has_other_dtype = HasStorageOf(tensor) && !Has(tensor);
  if (FillsStorage(tensor) || tensor.is_conj() || has_other_dtype) Forget(tensor);
  const bool says_more = bound.IsOpen() || bound.history.radius_with_addend.defined();
  if (tensor.is_conj() || (!says_more && !Has(tensor))) return;
  Entry& entry = FindOrAdd(tensor);
  Bound& flat = entry.flat;
  if (FillsStorage(tensor)) {
    if (Rounds(tensor)) flat.center = AsStorage(bound.center, tensor);
    if (bound.radius.defined()) flat.radius = AsStorage(bound.radius, tensor);
    for (const at::Tensor& choice : bound.choices)
      flat.choices.push_back(AsStorage(choice, tensor));
    flat.history = bound.history;
    entry.sizes = tensor.sizes().vec();
    entry.strides = tensor.strides().vec();
    return;
  }
  const at::Tensor whole = WholeStorage(tensor);
  if (Rounds(tensor) && !flat.center.defined()) flat.center = Exactly(whole).center;
  if (bound.radius.defined() && !flat.radius.defined())
    flat.radius = whole.new_zeros(whole.sizes(), whole.options().dtype(at::kDouble));
  while (flat.choices.size() < bound.choices.size())
    flat.choices.push_back((flat.center.defined() ? flat.center : whole).clone());
  for (std::size_t k = 0; k < flat.choices.size(); ++k) {
    Overwrite(ViewLike(flat.choices[k], tensor),
              bound.choices.empty() ? bound.center : bound.choices[k % bound.choices.size()]);
  }
  if (flat.center.defined()) Overwrite(ViewLike(flat.center, tensor), bound.center);
  if (bound.radius.defined()) {
    Overwrite(ViewLike(flat.radius, tensor), bound.radius);
  } else if (flat.radius.defined()) {
    ViewLike(flat.radius, tensor).zero_();
  }
  flat.history.Merge(bound.history);
}

void ShadowMemory::Forget(const at::Tensor& tensor) {
  if (Covers(tensor)) entries_.erase(tensor.storage().unsafeGetStorageImpl());
}

void ShadowMemory::KeepForBackward(const at::Tensor& tensor) {
  if (!Has(tensor)) return;
  Entry& entry = FindOrAdd(tensor);
  entry.is_for_backward = true;
}

void ShadowMemory::Settle(int draw, const std::vector<at::Tensor>& possible) {
  for (auto& [address, entry] : entries_) {
    std::vector<at::Tensor>& choices = entry.flat.choices;
    if (entry.flat.history.draw != draw || choices.size() != possible.size()) continue;
    const auto choice = [&](std::size_t k) {
      return choices[k].as_strided(entry.sizes, entry.strides);
    };
    for (std::size_t k = 0; k < choices.size(); ++k) {
      for (std::size_t other = 0; other < choices.size(); ++other) {
        const at::Tensor is_ruled_out = possible[other].logical_and(possible[k].logical_not());
        choice(k).copy_(at::where(is_ruled_out.to(choices[k].device()), choice(other), choice(k)));
      }
    }
  }
}

}  // namespace branchsmith::oracles
