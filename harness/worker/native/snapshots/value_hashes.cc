#include "harness/worker/native/snapshots/value_hashes.h"

#include <c10/util/hash.h>

#include <functional>
#include <string_view>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {

std::uint64_t HashValues(const at::Tensor& tensor) {
  if (tensor.is_meta()) return 0;
  return std::hash<std::string_view>()(oracles::BytesOf(oracles::Packed(tensor)));
}

bool IsLarge(const at::Tensor& tensor) { return tensor.nbytes() > std::size_t{256} << 10; }

std::uint64_t ParameterHashes::Of(const at::Tensor& parameter) {
  if (!IsLarge(parameter) || parameter.is_inference() || parameter.is_meta()) {
    return HashValues(parameter);
  }
  // A write through `.data` leaves the version alone, hence the sample.
  const auto length = oracles::StorageLength(parameter);
  const std::int64_t step = (length / 4096) | 1;
  const std::uint64_t key = c10::get_hash(
      parameter._version(), reinterpret_cast<std::uintptr_t>(parameter.const_data_ptr()),
      parameter.sizes().vec(), parameter.strides().vec(),
      HashValues(parameter.as_strided({length / step}, {step}, 0)));
  const auto known = entries_.find(parameter.unsafeGetTensorImpl());
  if (known != entries_.end() && known->second.change_key == key) return known->second.hash;
  std::erase_if(entries_, [](const auto& entry) { return entry.second.tensor.expired(); });
  const Entry entry{decltype(Entry::tensor)(parameter.getIntrusivePtr()), key,
                    HashValues(parameter)};
  entries_.insert_or_assign(parameter.unsafeGetTensorImpl(), entry);
  return entry.hash;
}

}  // namespace branchsmith::worker
