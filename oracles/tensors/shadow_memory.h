// The bounds of tensors, kept per storage so that views and in-place writes just work.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "oracles/tensors/bound.h"

namespace branchsmith::oracles {

class ShadowMemory {
 public:
  // Whether the tensor's memory can be shadowed at all.
  static bool Covers(const at::Tensor& tensor);

  // False if the tensor is known to have exactly its real values.
  [[nodiscard]] bool Has(const at::Tensor& tensor) const { return Find(tensor) != nullptr; }
  // Whether its storage has a bound in any dtype.
  [[nodiscard]] bool HasStorageOf(const at::Tensor& tensor) const;
  // May give views of the memory: copy them before changing them.
  [[nodiscard]] Bound Read(const at::Tensor& tensor) const;
  // The bound's tensors may be kept.
  void Write(const at::Tensor& tensor, const Bound& bound);

  // Goes back to the real values for the tensor's whole storage.
  void Forget(const at::Tensor& tensor);
  // For a tensor that has been aligned with eager's. Later calls get exactly that, but the backward
  // pass of the call that made it may still use the compiled side's own values.
  void KeepForBackward(const at::Tensor& tensor);
  void SetInBackward(bool is_backward) { is_backward_ = is_backward; }

  // Narrows everything that follows from a draw to the choices that are `possible` for each
  // element.
  void Settle(int draw, const std::vector<at::Tensor>& possible);

 private:
  struct Entry {
    c10::weak_intrusive_ptr<c10::StorageImpl> storage;  // keeps the address from being reused
    at::ScalarType dtype;                               // of a complex tensor's parts
    std::size_t bytes;
    Bound flat;  // without a center where that is the real values
    // Of the tensor that was last written, which is the one that History::draw is about.
    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> strides;
    bool is_for_backward = false;
  };

  [[nodiscard]] const Entry* Find(const at::Tensor& tensor) const;
  Entry& FindOrAdd(const at::Tensor& tensor);
  [[nodiscard]] Bound ReadInAnotherDtype(const at::Tensor& tensor) const;

  std::unordered_map<const c10::StorageImpl*, Entry> entries_;
  std::size_t bytes_since_sweep_ = 0;
  bool is_backward_ = false;
};

}  // namespace branchsmith::oracles
