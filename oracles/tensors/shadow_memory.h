// Alternative values for tensors, kept per storage so that views and in-place writes just work.
// Each alternative history of the computation is a lane.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstddef>
#include <unordered_map>
#include <vector>

namespace branchsmith::oracles {

class ShadowMemory {
 public:
  explicit ShadowMemory(int lanes) : lanes_(lanes) {}

  // Whether the tensor's memory can be shadowed at all.
  static bool Covers(const at::Tensor& tensor);

  // Whether `lane` holds anything but the real values.
  [[nodiscard]] bool Differs(const at::Tensor& tensor, int lane) const;
  // The lane's values, widened. May be a view of the lane: copy before changing it.
  [[nodiscard]] at::Tensor Read(const at::Tensor& tensor, int lane) const;
  // A view through which to change the lane.
  at::Tensor Open(const at::Tensor& tensor, int lane);
  // Gives a new tensor its values in the lane; `values` may be kept.
  void Write(const at::Tensor& tensor, int lane, const at::Tensor& values);

  // Goes back to the real values for the tensor's whole storage.
  void Forget(const at::Tensor& tensor);
  // The same for one lane, if it holds the real values anyway.
  void ForgetIfUnchanged(const at::Tensor& tensor, int lane);

 private:
  struct Entry {
    c10::weak_intrusive_ptr<c10::StorageImpl> storage;  // keeps the address from being reused
    at::ScalarType dtype;
    std::size_t bytes;
    std::vector<at::Tensor> lanes;  // flat; undefined where equal to the real values
  };

  [[nodiscard]] const Entry* Find(const at::Tensor& tensor) const;
  Entry& FindOrAdd(const at::Tensor& tensor);

  int lanes_;
  std::unordered_map<const c10::StorageImpl*, Entry> entries_;
  std::size_t bytes_since_sweep_ = 0;
};

}  // namespace branchsmith::oracles
