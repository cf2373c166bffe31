#include "oracles/tensors/bound.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "oracles/tensors/doubles.h"

namespace branchsmith::oracles {
namespace {

template <class Direction>
at::Tensor ShiftedBy(const Bound& bound, Direction direction) {
  const at::Tensor& center = bound.center;
  if (!bound.radius.defined()) return center;
  const Doubles values(center);
  const Doubles radius(bound.radius);
  if (Rounds(center)) {
    return Tabulate(center, [&](std::size_t i) {
      if (!std::isinf(radius[i])) return values[i] + (direction(i) * radius[i]);
      return std::isnan(values[i]) ? kInfinity : std::numeric_limits<double>::quiet_NaN();
    });
  }
  const at::ScalarType dtype = center.scalar_type();
  const bool is_signed = dtype != at::kBool && at::isSignedType(dtype);
  const int bits =
      dtype == at::kBool ? 1 : static_cast<int>(center.itemsize() * 8) - int{is_signed};
  const double limit = std::ldexp(1.0, std::min(bits, 61));
  // As a step, since a double cannot hold a large integer.
  const at::Tensor steps = Tabulate(center, [&](std::size_t i) {
    const double lowest = std::min((is_signed ? -limit : 0) - values[i], 0.0);
    const double highest = std::max(limit - 1 - values[i], 0.0);
    return std::clamp(std::round(direction(i) * std::min(radius[i], 2 * limit)), lowest, highest);
  });
  return center.to(at::kLong).add(steps.to(at::kLong)).to(dtype);
}

template <class Combine>
at::Tensor Combined(const at::Tensor& a, const at::Tensor& b, Combine combine) {
  if (!a.defined() || !b.defined()) return a.defined() ? a : b;
  const Doubles left(a);
  const Doubles right(b);
  return Tabulate(a, [&](std::size_t i) { return combine(left[i], right[i]); });
}

}  // namespace

void History::Merge(const History& other) {
  has_selection = has_selection || other.has_selection;
  if (reason == Reason::kRounding) reason = other.reason;
  is_coherent = is_coherent || other.is_coherent;
  epsilon = std::max(epsilon, other.epsilon);
  has_steps = has_steps || other.has_steps;
  is_range = is_range || other.is_range;
  has_sums = has_sums || other.has_sums;
  has_short_factors = has_short_factors || other.has_short_factors;
  is_gradient = is_gradient || other.is_gradient;
  common_factor = std::max(common_factor, other.common_factor);
  draw = -1;
  distinct_along.reset();
  radius_with_addend.reset();
}

double LargestFinite(at::ScalarType dtype) {
  const at::ScalarType real = c10::toRealValueType(dtype);
  if (real == at::kHalf) return 65504;
  return real == at::kDouble ? std::numeric_limits<double>::max() : 3.38e38;
}

double SmallestNormal(at::ScalarType dtype) {
  const at::ScalarType real = c10::toRealValueType(dtype);
  if (real == at::kDouble) return std::numeric_limits<double>::min();
  if (real == at::kFloat || real == at::kBFloat16) return std::numeric_limits<float>::min();
  return EpsilonOf(dtype) == 0x1p-3 ? 0x1p-6 : 0x1p-14;
}

at::ScalarType Widened(at::ScalarType dtype) {
  if (at::isComplexType(dtype)) return at::kComplexDouble;
  return at::isFloatingType(dtype) ? at::kDouble : dtype;
}

double EpsilonOf(at::ScalarType dtype) {
  switch (c10::toRealValueType(dtype)) {
    case at::kDouble:
      return std::numeric_limits<double>::epsilon();
    case at::kFloat:
      return std::numeric_limits<float>::epsilon();
    case at::kHalf:
      return 0x1p-10;
    case at::kBFloat16:
      return 0x1p-7;
    case at::kFloat8_e5m2:
    case at::kFloat8_e5m2fnuz:
      return 0x1p-2;
    default:
      return at::isFloatingType(dtype) ? 0x1p-3 : 0;
  }
}

std::int64_t MostChoices(std::int64_t elements) {
  return std::clamp<std::int64_t>((1 << 22) / std::max<std::int64_t>(elements, 1), 4, 1024);
}

at::Tensor Gaps(const at::Tensor& a, const at::Tensor& b) { return Combined(a, b, Distance); }

at::Tensor Sizes(const at::Tensor& values) {
  const Doubles doubles(values);
  return Tabulate(values, [&](std::size_t i) { return SizeOf(doubles[i]); });
}

at::Tensor Larger(const at::Tensor& a, const at::Tensor& b) {
  return Combined(a, b, [](double x, double y) { return std::max(x, y); });
}

at::Tensor Added(const at::Tensor& a, const at::Tensor& b) {
  return Combined(a, b, [](double x, double y) { return x + y; });
}

at::Tensor InQuadrature(const at::Tensor& a, const at::Tensor& b) {
  return Combined(a, b, Hypotenuse);
}

at::Tensor Shifted(const Bound& bound, double direction) {
  return ShiftedBy(bound, [direction](std::size_t) { return direction; });
}

at::Tensor Shifted(const Bound& bound, const at::Tensor& directions) {
  const Doubles each(directions);
  return ShiftedBy(bound, [&](std::size_t i) { return each[i]; });
}

at::Tensor RandomSigns(const at::Tensor& like, std::uint64_t& state) {
  return Tabulate(like, [&](std::size_t) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return (state >> 63) == 0 ? 1.0 : -1.0;
  });
}

double RelativeRadius(const Bound& bound) {
  const Doubles center(bound.center);
  const Doubles radius(bound.radius);
  double sizes = 0;
  double radii = 0;
  for (std::size_t i = 0; i < radius.size(); ++i) {
    sizes += SizeOf(center[i]);
    radii += radius[i];
  }
  return radii == 0 ? 0 : std::min(radii / sizes, 1.0);
}

Bound Exactly(const at::Tensor& real) {
  return {real.to(Widened(real.scalar_type()), /*non_blocking=*/false, /*copy=*/true)};
}

Bound Copied(Bound bound) {
  bound.center = bound.center.clone();
  if (bound.radius.defined()) bound.radius = bound.radius.clone();
  for (at::Tensor& choice : bound.choices) choice = choice.clone();
  return bound;
}

Bound Folded(Bound bound) {
  if (bound.choices.empty()) return bound;
  at::Tensor reach;
  for (const at::Tensor& choice : std::exchange(bound.choices, {}))
    reach = Larger(reach, Gaps(choice, bound.center));
  // Choices that differ only in the signs of zeros must not loosen what follows.
  if (!reach.ne(0).any().item<bool>()) return bound;
  bound.radius = Added(bound.radius, reach);
  bound.history.Merge({.has_steps = true, .is_range = true});
  return bound;
}

Bound Unbounded(const at::Tensor& real, Reason reason) {
  return {.center = Rounds(real) ? Tabulate(real, [](std::size_t) { return 0.0; }) : real,
          .radius = Tabulate(real, [](std::size_t) { return kInfinity; }),
          .history = {.reason = reason}};
}

}  // namespace branchsmith::oracles
