// Simulated rounding: float64 values are disturbed as another valid way of computing them in a
// narrower dtype might, and values that need no rounding are left alone.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace branchsmith::oracles {

// float64 or complex128 for dtypes that round, otherwise `dtype` itself.
at::ScalarType Widened(at::ScalarType dtype);
// The gap between 1 and the next value; 0 for dtypes that do not round.
double EpsilonOf(at::ScalarType dtype);

// Whether sums of products of these values are exact in float32 in any order.
bool AccumulateExactly(const std::vector<at::Tensor>& widened);

// All of these change a widened tensor in place. Two disturbances with the same seed and opposite
// signs move each element in opposite directions, so one of them crosses any step that is near.
class Disturbance {
 public:
  Disturbance(std::uint64_t seed, double strength) : state_(seed), strength_(strength) {}

  // Moves the elements that `dtype` cannot hold by about `ulps` and rounds them to it.
  void Round(const at::Tensor& values, at::ScalarType dtype, double ulps);
  // Moves every element by about `relative` of itself.
  void Shake(const at::Tensor& values, double relative);
  // The same for values computed in a narrow dtype, where only simple ones, such as 1.5, count as
  // exact.
  void ShakeInexact(const at::Tensor& values, double relative);
  // Moves the elements that need more than `mantissa_bits`, as a kernel that rounds or truncates
  // its factors to that many does.
  void Shorten(const at::Tensor& values, int mantissa_bits);

 private:
  template <class Change>
  void Apply(const at::Tensor& values, Change change);

  std::uint64_t state_;
  double strength_;
};

}  // namespace branchsmith::oracles
