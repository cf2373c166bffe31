// Loops over a tensor's values as doubles. One loop does the work of many ATen calls, each of which
// would allocate a tensor.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include <cmath>
#include <cstddef>
#include <limits>

#include "oracles/tensors/values.h"

namespace branchsmith::oracles {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// In logical order. A complex number is two of them, and an undefined tensor is all zeros.
class Doubles {
 public:
  explicit Doubles(const at::Tensor& tensor) {
    if (!tensor.defined()) return;
    held_ = Packed(tensor.to(tensor.is_complex() ? at::kComplexDouble : at::kDouble));
    values_ = static_cast<const double*>(held_.const_data_ptr());
    size_ = held_.nbytes() / sizeof(double);
  }
  double operator[](std::size_t i) const { return values_ == nullptr ? 0 : values_[i]; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  at::Tensor held_;
  const double* values_ = nullptr;
  std::size_t size_ = 0;
};

// A float64 or complex128 tensor of the shape and device of `like`, whose doubles are `value(i)`.
template <class Value>
at::Tensor Tabulate(const at::Tensor& like, Value value) {
  const at::Tensor table =
      at::empty(like.sizes(), like.is_complex() ? at::kComplexDouble : at::kDouble);
  auto* const values = static_cast<double*>(table.data_ptr());
  const std::size_t size = table.nbytes() / sizeof(double);
  for (std::size_t i = 0; i < size; ++i) values[i] = value(i);
  return table.to(like.device());
}

inline double Distance(double a, double b) {
  const double distance = std::abs(a - b);
  if (distance < kInfinity) return distance;
  return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : kInfinity;
}

// std::hypot is several times slower, and needed only where the squares leave the range.
inline double Hypotenuse(double a, double b) {
  if (a == 0 || b == 0) return a + b;
  const double squares = (a * a) + (b * b);
  return std::isnormal(squares) ? std::sqrt(squares) : std::hypot(a, b);
}

inline double SizeOf(double value) { return std::isfinite(value) ? std::abs(value) : 0; }

}  // namespace branchsmith::oracles
