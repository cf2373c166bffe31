// Small tensors for the tests, written out or drawn by RapidCheck.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdint>
#include <limits>
#include <vector>

// A namespace of their own, because the tests share a batch with the code that they test.
namespace branchsmith::oracles::tests {

using Numbers = std::vector<double>;

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInf = std::numeric_limits<double>::infinity();

inline at::Tensor Of(const Numbers& numbers, at::ScalarType dtype = at::kFloat) {
  return at::tensor(at::ArrayRef<double>(numbers), at::kDouble).to(dtype);
}

inline at::Tensor Iota(std::int64_t count, at::ScalarType dtype = at::kFloat) {
  return at::arange(count, at::kLong).to(dtype);
}

// In logical order; empty for an undefined tensor.
inline Numbers NumbersOf(const at::Tensor& tensor) {
  if (!tensor.defined()) return {};
  const at::Tensor dense = tensor.to(at::kDouble).contiguous();
  return {dense.const_data_ptr<double>(), dense.const_data_ptr<double>() + dense.numel()};
}

// From `low` up to, but without, `high`.
inline int Draw(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high));
}

inline Numbers DrawIntegers(int count, int low, int high) {
  Numbers numbers(count);
  for (double& number : numbers) number = Draw(low, high);
  return numbers;
}

// float64 values of either sign, between 1 and 2 in size, that no narrower dtype holds.
inline at::Tensor DrawInexact(int count) {
  Numbers numbers = DrawIntegers(count, -1000, 1000);
  for (double& number : numbers) number = ((number + 0.3) / 1009) + (number < 0 ? -1 : 1);
  return Of(numbers, at::kDouble);
}

inline at::ScalarType DrawNarrowDtype() {
  return *rc::gen::element(at::kFloat, at::kHalf, at::kBFloat16);
}

// A matrix inside `flat`, of 64 elements, with gaps and an offset and perhaps transposed.
inline at::Tensor DrawView(const at::Tensor& flat) {
  const at::Tensor rows = flat.view({8, 8}).slice(0, Draw(0, 4), Draw(5, 9), Draw(1, 3));
  const at::Tensor view = rows.slice(1, Draw(0, 4), Draw(5, 9), Draw(1, 3));
  return Draw(0, 2) == 0 ? view : view.t();
}

}  // namespace branchsmith::oracles::tests
