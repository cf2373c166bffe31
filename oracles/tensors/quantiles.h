// Random numbers as quantiles of their distribution. In that form a backend's draws can be handed
// to an eager run, even if one side has a mask where the other compares uniform numbers.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace branchsmith::oracles {

enum class Family : std::uint8_t {
  kUnknown,
  kUniform,
  kNormal,
  kExponential,
  kMask,
  kInteger,
  kPermutation,
};

inline bool IsContinuous(Family family) {
  return family == Family::kUniform || family == Family::kNormal || family == Family::kExponential;
}

struct Distribution {
  // Both take and give float64 on the CPU. A discrete value has the middle of its quantiles.
  [[nodiscard]] at::Tensor Quantiles(const at::Tensor& values) const;
  [[nodiscard]] at::Tensor Values(const at::Tensor& quantiles) const;
  // Whether it has too few values to make a continuous number from.
  [[nodiscard]] bool IsCoarse() const;

  Family family = Family::kUnknown;
  std::vector<at::Tensor> parameters;  // in the order of the operator's arguments
};

}  // namespace branchsmith::oracles
