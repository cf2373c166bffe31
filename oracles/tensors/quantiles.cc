#include "oracles/tensors/quantiles.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/special_ndtr.h>
#include <ATen/ops/special_ndtri.h>

namespace branchsmith::oracles {

at::Tensor Distribution::Quantiles(const at::Tensor& values) const {
  const at::Tensor& first = parameters.front();
  const at::Tensor& last = parameters.back();
  switch (family) {
    case Family::kUniform:
      return (values - first) / (last - first);
    case Family::kNormal:
      return at::special_ndtr((values - first) / last);
    case Family::kExponential:
      return -(values * -first).expm1();
    case Family::kMask:
      return (first + 1 - values) / 2;
    case Family::kPermutation:
      return (values + 0.5) / first;
    default:
      return (values - first + 0.5) / (last - first);
  }
}

bool Distribution::IsCoarse() const {
  constexpr double kFewValues = 16;
  return family == Family::kMask || (family == Family::kInteger &&
                                     (parameters[1] - parameters[0]).item<double>() <= kFewValues);
}

at::Tensor Distribution::Values(const at::Tensor& quantiles) const {
  const at::Tensor& first = parameters.front();
  const at::Tensor& last = parameters.back();
  switch (family) {
    case Family::kUniform:
      return first + (quantiles * (last - first));
    case Family::kNormal:
      return first + (at::special_ndtri(quantiles) * last);
    case Family::kExponential:
      return (-quantiles).log1p() / -first;
    case Family::kMask:
      return quantiles.lt(first).to(at::kDouble);
    case Family::kPermutation:
      return (quantiles * first).floor();
    default:
      return first + (quantiles * (last - first)).floor();
  }
}

}  // namespace branchsmith::oracles
