#include "oracles/tensors/fairness.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "oracles/tensors/bound.h"

namespace branchsmith::oracles {
namespace {

// Either inequality bounds the chance of a failure by 2 exp(-kExponent).
constexpr double kExponent = 24;
constexpr std::size_t kRememberedDraws = 8;
constexpr std::int64_t kBins = 256;

bool IsTooFar(double gap, double trials) { return gap > 0 && 2 * trials * gap * gap > kExponent; }

bool StraysFrom(double chance, const at::Tensor& hits, const at::Tensor& trials) {
  const auto count = trials.sum().item<double>();
  return IsTooFar(std::abs((hits.logical_and(trials).sum().item<double>() / count) - chance),
                  count);
}

bool AreNeighboursRelated(const at::Tensor& hits, const at::Tensor& trials, double chance) {
  const double alike = (chance * chance) + ((1 - chance) * (1 - chance));
  for (std::int64_t dim = 0; dim < hits.dim(); ++dim) {
    const auto half = [&](const at::Tensor& of, std::int64_t first) {
      return of.slice(dim, first, of.size(dim) / 2 * 2, 2);
    };
    if (StraysFrom(alike, half(hits, 0).eq(half(hits, 1)),
                   half(trials, 0).logical_and(half(trials, 1))))
      return true;
  }
  return false;
}

// The largest gap between the share of the quantiles that lie below a level, and that level.
double GapFromUniform(const at::Tensor& quantiles) {
  const at::Tensor shares = quantiles.histc(kBins, 0, 1).cumsum(0).div_(quantiles.numel());
  const at::Tensor levels = at::linspace(1.0 / kBins, 1, kBins, shares.options());
  return shares.sub(levels).abs_().max().item<double>();
}

}  // namespace

bool IsImprobableMask(const std::vector<at::Tensor>& possible, double keep_chance) {
  if (keep_chance < 0 || possible.size() != 2) return false;
  const at::Tensor& kept = possible.back();
  const at::Tensor is_shown = possible.front().logical_xor(kept);
  return StraysFrom(keep_chance, kept, is_shown) ||
         AreNeighboursRelated(kept, is_shown, keep_chance);
}

std::string Fairness::FlawOf(const at::Tensor& quantiles, at::ScalarType dtype) {
  if (!quantiles.ge(0).logical_and(quantiles.le(1)).all().item<bool>())
    return "a random number is outside its range";
  // Rounding to the dtype moves a quantile by less than this.
  const double rounding = 2 * EpsilonOf(dtype);
  if (IsTooFar(GapFromUniform(quantiles) - rounding, static_cast<double>(quantiles.numel())))
    return "the random numbers have another distribution";
  const at::Tensor is_high = quantiles.gt(0.5);
  const at::Tensor all = is_high.new_ones(is_high.sizes());
  if (AreNeighboursRelated(is_high, all, 0.5))
    return "neighbouring random numbers depend on each other";
  const bool is_related = std::ranges::any_of(earlier_, [&](const at::Tensor& other) {
    return other.numel() == is_high.numel() &&
           StraysFrom(0.5, is_high.eq(other.reshape(is_high.sizes())), all);
  });
  if (earlier_.size() == kRememberedDraws) earlier_.pop_front();
  earlier_.push_back(is_high);
  return is_related ? "random numbers depend on those of another draw" : "";
}

}  // namespace branchsmith::oracles
