// Hashes of tensor values. Equal hashes let a comparison skip the values altogether.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <unordered_map>

namespace branchsmith::worker {

std::uint64_t HashValues(const at::Tensor& tensor);

// Whether reading all of it at every event would cost as much as running the model.
bool IsLarge(const at::Tensor& tensor);

// Reads a large parameter again only when its version counter or a sample of its values changes.
class ParameterHashes {
 public:
  std::uint64_t Of(const at::Tensor& parameter);

 private:
  struct Entry {
    c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> tensor;
    std::uint64_t change_key;
    std::uint64_t hash;
  };
  std::unordered_map<const c10::TensorImpl*, Entry> entries_;
};

}  // namespace branchsmith::worker
