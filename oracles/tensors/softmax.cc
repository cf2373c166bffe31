#include "oracles/tensors/softmax.h"

#include <ATen/ops/where.h>

#include <algorithm>
#include <cmath>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

// A row that is all masked holds one huge constant, which is rounded alike in each place, and a
// softmax does not notice that. Scores that were added to it are either lost in all places or kept.
at::Tensor RadiusBesideMaskedRows(const Operation& call, const Bound& input, const at::Tensor& top,
                                  std::int64_t dim) {
  constexpr double kWeakestMask = -1e4;
  constexpr double kOutOfReach = 1000;
  const at::Tensor is_masked = top.le(kWeakestMask);
  if (!input.radius.defined() || !is_masked.any().item<bool>()) return input.radius;
  const at::Tensor& real = call.operands.front().real;
  const at::Tensor ulp = Sizes(top).mul(input.history.epsilon);
  const at::Tensor below_top = top.sub(input.center);
  const at::Tensor is_far_from_tie = Gaps(input.center, real.to(at::kDouble)).le(ulp / 8);
  const at::Tensor is_copy = real.eq(real.amax(dim, true)) & input.radius.le(8 * ulp) &
                             (below_top.eq(0) | is_far_from_tie);
  // The logarithm of a weight that has vanished still carries the error of the top.
  const at::Tensor is_idle = call.name.ends_with("log_softmax")
                                 ? input.center.isneginf()
                                 : below_top.gt(input.radius + (8 * ulp) + kOutOfReach);
  // A backend may add 16-bit values in float32, and then rounds the kept scores there.
  const double kept =
      input.history.epsilon > EpsilonOf(at::kFloat) ? RoundingRadius(at::kFloat) : 0;
  const at::Tensor reach = (2 * below_top) + (Sizes(top) * kept * below_top.gt(0));
  const at::Tensor is_narrowed = is_masked & is_copy & (is_copy | is_idle).all(dim, true);
  return at::where(is_narrowed, reach.minimum(input.radius), input.radius);
}

}  // namespace

// An element's log-odds are its input less the log of the others' summed exponentials. Taking the
// operator apart would count the error of the maximum twice, though it cancels.
void BoundSoftmax(const Operation& call, const Bound& input, Bound& result) {
  if (input.center.numel() == 0) return;
  const auto dim = static_cast<std::int64_t>(call.Number("dim", -1));
  const at::ScalarType dtype = call.DtypeOf(call.results.front());
  const bool is_log = call.name.ends_with("log_softmax");
  const at::Tensor top = input.center.amax(dim, true);
  const at::Tensor below_top = Sizes(input.center.sub(top));
  const at::Tensor own = InQuadrature(RadiusBesideMaskedRows(call, input, top, dim),
                                      below_top.mul(4 * WorkingEpsilon(dtype)));
  const at::Tensor odds = is_log ? result.center.exp() : result.center;
  const at::Tensor pull = odds.mul(own).square_();
  const Doubles from_others(pull.sum(dim, true).sub(pull));
  const Doubles probability(odds);
  const Doubles radius(own);
  const Doubles gap(below_top);
  const Doubles is_excluded(input.center.isneginf());
  const Doubles center(result.center);
  result.radius = Tabulate(result.center, [&](std::size_t i) {
    if (!std::isfinite(center[i])) return std::isinf(radius[i]) ? kInfinity : 0;
    if (!std::isfinite(from_others[i] + radius[i])) return kInfinity;
    const double p = probability[i];
    const double rest = std::max(1 - p, 1e-7);
    const double reach = Hypotenuse(radius[i], std::sqrt(std::max(from_others[i], 0.0)) / rest);
    if (is_log) return reach * std::min(1.0, rest * std::exp(std::min(reach, 700.0)));
    // A weight that has underflowed comes back if its score may be the largest.
    if (p == 0) return is_excluded[i] != 0 ? 0 : std::exp(std::min(reach - gap[i], 0.0));
    const double up = std::expm1(std::min(reach, 700.0));
    const double down = up / (1 + up);
    return p * rest * std::max(up / (1 + (p * up)), down / std::max(1 - (p * down), rest));
  });
  // A weight whose score may be the largest or the smallest by far is as likely to be 1 as 0.
  if (!is_log && result.radius.gt(odds.maximum(odds.neg().add_(1)).mul_(0.999))
                     .logical_and(result.radius.isfinite())
                     .any()
                     .item<bool>())
    result.history.Merge({.has_steps = true, .is_range = true});
  const double terms = input.center.dim() == 0 ? 1 : static_cast<double>(input.center.size(dim));
  Rounding rounding{.ulps = 6 + std::sqrt(terms)};
  if (is_log) {
    rounding.terms = result.center.new_ones(result.center.sizes());
  } else if (call.operands.front().real.requires_grad()) {
    // A fused backward pass computes the weights again, from the rounded logarithm of their sum.
    rounding.terms = Sizes(result.center).mul_(Sizes(top).clamp_max_(256).div_(rounding.ulps));
  }
  AddRounding(result, dtype, rounding);
}

}  // namespace branchsmith::oracles
