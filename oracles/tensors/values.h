// Reading and overwriting a tensor's values without autograd, modes or version counters noticing.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/record_function.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "oracles/trace/snapshot.h"

namespace branchsmith::oracles {

// While one lives, ATen calls go straight to their kernels.
class Unobserved {
 public:
  Unobserved();

 private:
  c10::impl::ExcludeDispatchKeyGuard guard_;
  at::DisableRecordFunctionGuard unrecorded_;
};

// Whether torch refuses to let it be read, as with a result of a CUDA graph from an earlier step.
bool IsInvalidated(const c10::Storage& storage);
bool IsInvalidated(const at::Tensor& tensor);

// Whether it is an ordinary strided tensor, with values of its own or on the meta device.
bool IsPlain(const at::Tensor& tensor);

// Everything but `storage`, `content` and `blob`.
TensorInfo InfoOf(const at::Tensor& tensor);

// The values in logical order, contiguous and on the CPU. No copy if they already are.
at::Tensor Packed(const at::Tensor& tensor);
std::string_view BytesOf(const at::Tensor& packed);

// A hash of a few thousand evenly spread stretches of `bytes`.
std::uint64_t SampledHash(std::string_view bytes);

// `copy_` that also accepts an expanded destination.
void Overwrite(const at::Tensor& destination, const at::Tensor& source);

// "[1, 2, ...]": a few values in logical order, from the flat index `first` on.
std::string ShowFrom(const at::Tensor& tensor, std::int64_t first);

// In elements of the tensor's dtype.
inline std::int64_t StorageLength(const at::Tensor& tensor) {
  return static_cast<std::int64_t>(tensor.storage().nbytes() / tensor.itemsize());
}

}  // namespace branchsmith::oracles
