#include "oracles/tensors/pointwise.h"

#include <ATen/ExpandUtils.h>
#include <ATen/ops/where.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

// clang-format off
bool IsStepFunction(const Operation& call) {
  return call.Has("rounding_mode") ||
      call.IsOneOf({"floor", "ceil", "round", "trunc", "frac", "sign", "sgn", "heaviside", "remainder",
                    "fmod", "floor_divide", "copysign", "atan2", "angle", "threshold", "hardshrink"});
}

bool IsDerivativeWithSteps(const Operation& call) {
  return call.name.ends_with("_backward") &&
      !call.IsOneOf({"gelu_backward", "silu_backward", "sigmoid_backward", "tanh_backward",
                     "mish_backward", "softplus_backward", "logit_backward"});
}

bool NeverRounds(const Operation& call) {
  return call.IsOneOf({"abs", "relu", "maximum", "minimum", "fmax", "fmin", "clamp", "clamp_min",
                       "clamp_max", "hardtanh", "threshold", "threshold_backward", "hardtanh_backward",
                       "nan_to_num", "copysign", "floor", "ceil", "trunc", "sign", "sgn", "max", "min"});
}

// Implementations compute these as a difference from 1.
bool CancelsAgainstOne(const Operation& call) {
  return call.IsOneOf({"expm1", "log1p", "tanh", "sinh", "asinh", "acosh", "atanh", "erf", "erfc",
                       "gelu", "elu", "celu", "mish", "softplus", "logaddexp", "logaddexp2", "logit",
                       "hardswish", "hardsigmoid", "lgamma", "digamma", "sinc"});
}
// clang-format on

// Of a tensor `x`, and of a degree `n` that is a tensor or a number.
bool IsPolynomial(const Operation& call) {
  return call.name.find("_polynomial_") != std::string::npos && !call.Has("x");
}

bool IsSeries(const Operation& call) {
  return call.IsOneOf({"polygamma", "special_zeta", "special_airy_ai"}) ||
         call.name.find("bessel_") != std::string::npos;
}

// Their terms are of size 1 even at a root.
bool Oscillates(const Operation& call) {
  return call.IsOneOf({"special_bessel_j0", "special_bessel_j1", "special_bessel_y0",
                       "special_bessel_y1", "special_airy_ai"});
}

bool IsPlainSum(const Operation& call) {
  return call.IsOneOf({"add", "sub", "rsub"}) && call.Number("alpha", 1) == 1;
}

bool IsCorrectlyRounded(const Operation& call) {
  return IsPlainSum(call) || call.IsOneOf({"mul", "sqrt"}) ||
         (IsStepFunction(call) && call.name != "atan2");
}

at::Tensor Broadcast(const at::Tensor& operand, const at::Tensor& result) {
  return operand.defined() ? operand.to(result.device()).expand(result.sizes()) : operand;
}

// What is added to 1, roughly. A `logaddexp` adds a logarithm to the larger of its operands.
at::Tensor SizesAgainstOne(const Operation& call, const Bounds& inputs, const at::Tensor& result) {
  if (!call.name.starts_with("logaddexp")) return Sizes(inputs[0].center);
  const at::Tensor larger =
      Broadcast(inputs[0].center, result).maximum(Broadcast(inputs[1].center, result));
  return Sizes(larger).maximum(Sizes(result));
}

Rounding RoundingOf(const Operation& call, const Bounds& inputs, const at::Tensor& result) {
  if (call.IsOneOf({"remainder", "fmod"})) {
    // It may be computed as a - b * n, but may not lose more than a little of b that way.
    const at::Tensor divisor = inputs.size() > 1
                                   ? Sizes(inputs[1].center)
                                   : result.new_full({}, std::abs(call.Number("other", 0)));
    const at::Tensor dividend = call.Has("self")
                                    ? result.new_full({}, std::abs(call.Number("self", 0)))
                                    : Sizes(inputs[0].center);
    const at::Tensor period = call.Has("self") ? Sizes(inputs[0].center) : divisor;
    at::Tensor terms = dividend.minimum(period.mul(1024));
    // A divisor that is a number is rounded first. That counts as often as it fits, up to a period.
    const double number = call.Number("other", 0);
    const at::ScalarType dtype = call.DtypeOf(call.results.front());
    if (dtype != at::kDouble && static_cast<float>(number) != number)
      terms = terms + dividend.div(4).minimum(period.div(2 * WorkingEpsilon(dtype)));
    return {.ulps = 2, .terms = Broadcast(terms, result)};
  }
  // It is scaled back by a power of ten, whose reciprocal is rounded.
  if (call.name == "round" && call.Number("decimals", 0) != 0) return {.ulps = 1};
  if (IsCorrectlyRounded(call)) return {};
  // A division by a constant may become a product with its reciprocal.
  if (call.IsOneOf({"div", "reciprocal"})) return {.ulps = 1};
  Rounding rounding{.ulps = 6};
  if (CancelsAgainstOne(call)) {
    // No implementation may lose more than a thousandth of a small value that way.
    const at::Tensor sizes = SizesAgainstOne(call, inputs, result);
    at::Tensor terms = sizes.mul(1024).clamp_max_(1);
    // This one multiplies the difference by its operand, until the difference has vanished.
    if (call.name == "gelu") terms.mul_(sizes.clamp(1, 6));
    rounding.terms = Broadcast(terms, result);
  } else if (call.IsOneOf({"sigmoid", "silu"})) {
    // It may be a difference from one half, within the same limit.
    const at::Tensor largest = call.name == "silu" ? Sizes(inputs[0].center) : result.new_ones({});
    rounding.terms = Sizes(result).mul_(1024).minimum(largest);
  } else if (call.IsOneOf({"sin", "cos", "polar"})) {
    // The multiple of pi that is taken from the angle is rounded, which shows near a root.
    rounding.terms = Broadcast(Sizes(inputs.back().center).div_(16).clamp_max_(1), result);
    if (call.name == "polar") rounding.terms = rounding.terms.mul(Sizes(inputs.front().center));
  } else if (IsPolynomial(call)) {
    // Each step of the recurrence rounds.
    rounding.terms = inputs.size() > 1
                         ? Sizes(result).mul(Broadcast(Sizes(inputs[1].center), result))
                         : Sizes(result).mul(std::abs(call.Number("n", 0)));
  } else if (call.IsOneOf({"igamma", "igammac"})) {
    // Both come from exp(a log x - x - lgamma(a)), and may be computed as 1 minus the other.
    const at::Tensor exponent = Sizes(inputs[0].center).add(Sizes(inputs[1].center)).add_(4);
    rounding.terms = Sizes(result).mul_(1024).clamp_max_(1).add_(Sizes(result).mul(exponent));
  } else if (IsSeries(call)) {
    rounding.ulps = 32;
    if (Oscillates(call)) rounding.terms = Sizes(result).mul_(1024).clamp_max_(1);
  } else if (call.name == "hardsigmoid_backward") {
    // Eager's one sixth is a float32 in every dtype.
    const double epsilon = WorkingEpsilon(call.DtypeOf(call.results.front()));
    rounding.terms = Broadcast(Sizes(inputs[0].center), result) +
                     Sizes(result).mul_(EpsilonOf(at::kFloat) / epsilon / 2);
  } else if (call.name.ends_with("_backward")) {
    rounding.terms = Broadcast(Sizes(inputs[0].center), result);
  } else if (call.IsOneOf({"add", "sub", "rsub", "lerp", "addcmul", "addcdiv"})) {
    // What is added may have been rounded to 16 bits on its own, twice.
    const at::Tensor first = Broadcast(inputs[0].center, result);
    const at::ScalarType dtype = call.DtypeOf(call.results.front());
    const double narrowness = EpsilonOf(dtype) / WorkingEpsilon(dtype);
    rounding.terms = Sizes(first);
    if (narrowness > 1) {
      const double underflow = SmallestNormal(dtype) * std::abs(call.Number("value", 1));
      rounding.terms.add_(Sizes(result.sub(first.to(at::kDouble))).add_(underflow),
                          narrowness / rounding.ulps);
    }
  }
  return rounding;
}

// Sums and products of floats are most of all work, and need no evaluation.
at::Tensor RadiusOfArithmetic(const Operation& call, const Bounds& inputs,
                              const at::Tensor& result) {
  if (inputs.size() == 1) {
    if (!inputs[0].radius.defined()) return {};
    return inputs[0].radius.mul(call.name == "mul" ? std::abs(call.Number("other", 1)) : 1);
  }
  const at::Tensor first = Broadcast(inputs[0].radius, result);
  const at::Tensor second = Broadcast(inputs[1].radius, result);
  if (call.name != "mul") return InQuadrature(first, second);
  const Doubles a(Broadcast(inputs[0].center, result));
  const Doubles b(Broadcast(inputs[1].center, result));
  const Doubles around_a(first);
  const Doubles around_b(second);
  // An infinity takes the sign of its factor, and is NaN if that is zero.
  const auto has_open_sign = [](double infinite, double factor, double radius) {
    return std::isinf(infinite) && radius > 0 && std::abs(factor) <= radius;
  };
  return Tabulate(result, [&](std::size_t i) {
    if (has_open_sign(a[i], b[i], around_b[i]) || has_open_sign(b[i], a[i], around_a[i]))
      return kInfinity;
    return Hypotenuse(around_a[i] * Hypotenuse(SizeOf(b[i]), around_b[i]),
                      around_b[i] * SizeOf(a[i]));
  });
}

// A backend may fuse a product and a sum, and start the product's total from the addend.
void OpenFusedProducts(Bounds& inputs) {
  for (std::size_t k = 0; k < inputs.size() && inputs.size() == 2; ++k) {
    const at::Tensor& radius = inputs[k].history.radius_with_addend;
    const at::Tensor& addend = inputs[1 - k].center;
    if (!radius.defined() || !Rounds(addend) ||
        !at::is_expandable_to(addend.sizes(), radius.sizes()))
      continue;
    const at::Tensor is_inexact = Broadcast(Uncertainty(addend, 1).ne(0), radius);
    inputs[k].radius = InQuadrature(inputs[k].radius, radius.mul(is_inexact));
  }
}

// Moves one input at a time, since their errors are independent. Moving all of them then shows what
// the errors do to each other, which is all there is to a product of two values near zero.
void FollowEachInput(const Operation& call, const Bounds& inputs, Bounds& results) {
  const bool interact = std::ranges::count_if(inputs, &Bound::IsOpen) > 1;
  Tensors all_above = CentersOf(inputs);
  Tensors if_additive = CentersOf(results);
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (!inputs[k].radius.defined()) continue;
    Tensors values = CentersOf(inputs);
    values[k] = all_above[k] = Shifted(inputs[k], 1);
    const Tensors above = call.Evaluate(values);
    values[k] = Shifted(inputs[k], -1);
    const Tensors below = call.Evaluate(values);
    // The gradient comes first, and the other inputs decide whether it passes.
    const double margin = k > 0 && IsDerivativeWithSteps(call) ? kRangeToRadius : 1;
    for (std::size_t r = 0; r < results.size(); ++r) {
      const Doubles center(results[r].center);
      const Doubles radius(results[r].radius);
      const Doubles up(above[r]);
      const Doubles down(below[r]);
      results[r].radius = Tabulate(results[r].center, [&](std::size_t i) {
        return Hypotenuse(
            radius[i], margin * std::max(Distance(up[i], center[i]), Distance(down[i], center[i])));
      });
      if (interact) if_additive[r] = if_additive[r] + (above[r] - results[r].center);
    }
  }
  const Tensors together = interact ? call.Evaluate(all_above) : Tensors();
  for (std::size_t r = 0; r < together.size(); ++r)
    results[r].radius = InQuadrature(results[r].radius, Sizes(together[r] - if_additive[r]));
}

// Moves all inputs at once to every corner of their bounds, and to points on the way there.
void FollowCorners(const Operation& call, const Bounds& inputs, Bounds& results) {
  const auto open = std::ranges::count_if(inputs, &Bound::IsOpen);
  const int points = results[0].history.is_range ? 4 : 1;
  for (int point = 1; point <= points && open > 0; ++point) {
    for (unsigned corner = 0; corner < 1U << open; ++corner) {
      Tensors values;
      unsigned signs = corner;
      for (const Bound& input : inputs) {
        values.push_back(Shifted(input, ((signs & 1U) == 0 ? 1.0 : -1.0) * point / points));
        if (input.IsOpen()) signs >>= 1U;
      }
      const Tensors moved = call.Evaluate(values);
      for (std::size_t r = 0; r < results.size(); ++r)
        results[r].radius = Larger(results[r].radius, Gaps(moved[r], results[r].center));
    }
  }
}

// Two values may be equal anywhere between the ends of their bounds. Values that are the same to
// the last bit of float64, as a maximum is with its source, are taken for copies of one.
at::Tensor RadiusOfComparison(const Operation& call, const Bounds& inputs,
                              const at::Tensor& result) {
  const bool is_pair = inputs.size() == 2;
  const Doubles a(Broadcast(inputs[0].center, result));
  const Doubles b(is_pair ? Broadcast(inputs[1].center, result) : at::Tensor());
  const Doubles around_a(Broadcast(inputs[0].radius, result));
  const Doubles around_b(is_pair ? Broadcast(inputs[1].radius, result) : at::Tensor());
  const double constant = is_pair ? 0 : call.Number("other", 0);
  // Few programs order a value against itself, and many have values that are equal by chance.
  const bool looks_for_copies = call.IsOneOf({"eq", "ne"}) ||
                                inputs.front().history.has_selection ||
                                inputs.back().history.has_selection;
  const bool may_be_copies =
      looks_for_copies && !inputs[0].history.is_range && Rounds(inputs[0].center);
  return Tabulate(result, [&](std::size_t i) {
    const double reach = around_a[i] + around_b[i];
    if ((std::isnan(a[i]) || std::isnan(b[i])) && !std::isinf(reach)) return 0.0;
    const double gap = Distance(a[i], b[i] + constant);
    const bool are_copies = may_be_copies && gap == 0 && around_a[i] > 0 && around_b[i] > 0;
    return std::isinf(reach) || (reach > 0 && gap <= reach && !are_copies) ? 1.0 : 0.0;
  });
}

// An error in the divisor counts as often as the divisor fits. If that adds up to half a period, a
// remainder can have any size up to the divisor's.
at::Tensor RadiusOfWholePeriods(const Operation& call, const Bounds& inputs,
                                const at::Tensor& result) {
  const Bound number{result.new_full({}, call.Number(call.Has("self") ? "self" : "other", 0),
                                     result.options().dtype(at::kDouble))};
  const Bound& dividend = call.Has("self") ? number : inputs.front();
  const Bound& divisor = inputs.size() > 1 || call.Has("self") ? inputs.back() : number;
  const Doubles a(Broadcast(dividend.center, result));
  const Doubles b(Broadcast(divisor.center, result));
  const Doubles around_a(Broadcast(dividend.radius, result));
  const Doubles around_b(Broadcast(divisor.radius, result));
  return Tabulate(result, [&](std::size_t i) {
    const double period = SizeOf(b[i]);
    const double drift = around_a[i] + (std::floor(SizeOf(a[i]) / period) * around_b[i]);
    return drift > period / 2 ? period + around_b[i] : 0.0;
  });
}

constexpr double kPeriod = 2 * std::numbers::pi;

// What the ends of an input's bound do not show: a pole or a whole period between them.
void CoverInterior(const Operation& call, const Bounds& inputs, Bound& result) {
  const bool divides = call.name == "reciprocal" || call.Number("exponent", 0) < 0 ||
                       (call.IsOneOf({"div", "addcdiv", "floor_divide", "fmod", "remainder"}) &&
                        (inputs.size() > 1 || call.Has("self")));
  const bool wraps = call.IsOneOf({"sin", "cos", "frac", "remainder", "fmod"});
  for (const Bound& input : inputs) {
    if (!input.radius.defined()) continue;
    at::Tensor has_no_bound = input.radius.isinf();
    if (divides && &input == &inputs.back())
      has_no_bound |= input.radius.ge(input.center.abs()).logical_and(input.radius.gt(0));
    if (call.name == "tan" && input.center.is_floating_point())
      has_no_bound |= input.radius.ge(input.center.cos().abs().asin());
    // Only a whole exponent gives a negative base a power.
    if (call.name == "pow" && &input == &inputs.back() && !call.Has("exponent") &&
        !result.center.is_complex() && input.center.is_floating_point()) {
      const at::Tensor base = inputs.size() > 1 ? inputs.front().center
                                                : input.center.new_full({}, call.Number("self", 0));
      has_no_bound = input.radius.ge(input.center.sub(input.center.round()).abs())
                         .logical_and(input.radius.gt(0))
                         .logical_and(base.lt(0))
                         .logical_or(has_no_bound);
    }
    // A factor of exactly zero cancels a logarithm that is infinite or NaN.
    if (call.IsOneOf({"xlogy", "special_xlog1py"}) && &input == &inputs.front())
      has_no_bound = input.radius.ge(input.center.abs())
                         .logical_and(input.radius.gt(0))
                         .logical_and(result.center.isfinite().logical_not())
                         .logical_or(has_no_bound);
    if (has_no_bound.any().item<bool>())
      result.radius = at::where(Broadcast(has_no_bound, result.center), kInfinity, result.radius);
    if (!wraps || &input != &inputs.front()) continue;
    const at::Tensor reach = Broadcast(input.radius, result.center);
    if (!call.IsOneOf({"sin", "cos"})) {
      result.radius = Added(result.radius, reach);
      continue;
    }
    result.radius = Larger(result.radius, reach.clamp_max(2).mul(reach.gt(1)));
    // Once the phase is lost, the far end of the range is as likely as any other value.
    if (reach.gt(kPeriod).logical_and(reach.isfinite()).any().item<bool>())
      result.history.Merge({.is_range = true});
  }
  // Its waves have a period of two, and shrink as 1 / (pi x).
  if (call.name == "sinc" && inputs[0].radius.defined() && !result.center.is_complex()) {
    const at::Tensor& reach = inputs[0].radius;
    const at::Tensor nearest = Sizes(inputs[0].center).sub(reach).clamp_min(0);
    const at::Tensor height = nearest.mul(std::numbers::pi).reciprocal().clamp_max(1);
    result.radius = Larger(result.radius, height.add(Sizes(result.center)).mul(reach.gt(0.5)));
  }
  // An angle jumps from pi to -pi where its first operand changes sign left of the origin.
  if (call.name == "atan2" && inputs.size() == 2 && inputs[0].radius.defined()) {
    const at::Tensor crosses = inputs[0]
                                   .radius.ge(inputs[0].center.abs())
                                   .logical_and(inputs[0].radius.gt(0))
                                   .logical_and(Shifted(inputs[1], -1).lt(0));
    // As a float, pi is rounded up.
    const at::Tensor jump =
        Sizes(result.center).add_(std::nextafter(std::numbers::pi_v<float>, 4.F));
    result.radius = Larger(result.radius, jump.mul(Broadcast(crosses, result.center)));
  }
  // These derivatives have one value inside a window, and another on both sides of it.
  if (call.IsOneOf({"hardtanh_backward", "hardsigmoid_backward", "hardshrink_backward",
                    "softshrink_backward"}) &&
      inputs.size() == 2 && inputs[1].radius.defined()) {
    const double middle = (call.Number("min_val", 0) + call.Number("max_val", 0)) / 2;
    const at::Tensor nearest =
        inputs[1].center.new_full({}, middle).clamp(Shifted(inputs[1], -1), Shifted(inputs[1], 1));
    const at::Tensor inside = call.Evaluate({inputs[0].center, nearest}).front();
    result.radius = Larger(result.radius, Gaps(inside, result.center).mul(kRangeToRadius));
  }
  if (call.IsOneOf({"remainder", "fmod"}) && std::ranges::any_of(inputs, &Bound::IsOpen))
    result.radius = Larger(result.radius, RadiusOfWholePeriods(call, inputs, result.center));
}

// Kernels round a divisor that is a number to float32. That can move a quotient across a whole
// number, which a 16-bit result hides until a backend keeps it wide.
void CoverRoundedDivisor(const Operation& call, const Bounds& inputs, Bound& result) {
  const double divisor = call.Number("other", 1);
  const double ratio = divisor / static_cast<float>(divisor);
  if (ratio == 1 || !std::isfinite(ratio) ||
      EpsilonOf(call.DtypeOf(call.results.front())) <= EpsilonOf(at::kFloat))
    return;
  const at::Tensor other = call.Evaluate({inputs[0].center.mul(ratio)}).front();
  result.radius = Larger(result.radius, Gaps(other, result.center));
}

// Where the exponent may be another, the mantissa passes through all of its range.
void CoverMantissas(Bounds& results) {
  if (!results[1].radius.defined()) return;
  results[0].radius = Larger(results[0].radius, results[1].radius.sign().mul(0.5));
  results[0].history.Merge({.has_steps = true, .is_range = true});
}

}  // namespace

void BoundPointwise(const Operation& call, Bounds inputs, Bounds& results) {
  if (call.IsOneOf({"add", "sub"})) OpenFusedProducts(inputs);
  Bound& first = results.front();
  const bool is_float = Rounds(call.results.front());
  const bool rounds = is_float && !NeverRounds(call);
  const bool has_steps = !is_float || IsStepFunction(call);
  const bool has_open_integer = std::ranges::any_of(
      inputs, [](const Bound& input) { return input.IsOpen() && !Rounds(input.center); });
  const bool needs_corners = has_steps || has_open_integer || first.history.is_range;
  if (call.IsOneOf({"eq", "ne", "lt", "le", "gt", "ge"})) {
    first.radius = RadiusOfComparison(call, inputs, first.center);
  } else if (!needs_corners && (IsPlainSum(call) || call.name == "mul")) {
    first.radius = RadiusOfArithmetic(call, inputs, first.center);
  } else {
    // A fast function is exact for an argument that is a little off.
    const double epsilon = WorkingEpsilon(call.DtypeOf(call.results.front()));
    if (rounds &&
        call.IsOneOf({"exp", "exp2", "pow", "sin", "cos", "tan", "sigmoid", "silu", "erfinv"}))
      inputs[0].radius = InQuadrature(inputs[0].radius, Uncertainty(inputs[0].center, 2 * epsilon));
    // The product with a power of ten is rounded, and may become a tie.
    if (rounds && call.name == "round" && call.Number("decimals", 0) != 0)
      inputs[0].radius = Added(inputs[0].radius, Uncertainty(inputs[0].center, epsilon));
    // A recurrence is exact for such an argument too, and its terms cancel near a root.
    if (rounds && IsPolynomial(call)) {
      if (!Rounds(inputs[0].center)) inputs[0].center = inputs[0].center.to(at::kDouble);
      inputs[0].radius =
          InQuadrature(inputs[0].radius, Sizes(inputs[0].center).add_(1).mul_(4 * epsilon));
    }
    (needs_corners ? FollowCorners : FollowEachInput)(call, inputs, results);
    for (Bound& result : results) CoverInterior(call, inputs, result);
    if (call.name == "frexp") CoverMantissas(results);
    if (call.Has("rounding_mode") && inputs.size() == 1) CoverRoundedDivisor(call, inputs, first);
  }
  for (std::size_t r = 0; r < results.size(); ++r) {
    if (rounds && call.RoundsOnTheWay() && !IsCorrectlyRounded(call)) {
      const at::ScalarType dtype = call.DtypeOf(call.results[r]);
      const at::Tensor terms =
          CancelsAgainstOne(call)
              ? SizesAgainstOne(call, inputs, first.center).clamp_max_(1).div_(4)
              : at::Tensor();
      AddRounding(results[r], dtype, {NarrowUlps(dtype), Broadcast(terms, first.center)});
    }
    if (rounds)
      AddRounding(results[r], call.DtypeOf(call.results[r]),
                  RoundingOf(call, inputs, first.center));
    if (IsDerivativeWithSteps(call) && !inputs[0].history.has_steps)
      results[r].history.Merge({.common_factor = RelativeRadius(inputs[0])});
    results[r].history.Merge(
        {.has_steps = has_steps || IsDerivativeWithSteps(call), .is_range = has_steps});
  }
}

}  // namespace branchsmith::oracles
