#include "oracles/tensors/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "oracles/tensors/doubles.h"

namespace branchsmith::oracles {
namespace {

constexpr int kFloatBits = std::numeric_limits<float>::digits;
// Seven standard deviations of a normal error are ten times its median size.
constexpr double kMediansInRadius = 10;
constexpr std::size_t kSampledErrors = 512;
constexpr std::size_t kElementsForMedian = 16;
constexpr std::size_t kElementsForNarrowing = 256;

// How many binary places lie between the highest and the lowest bit that any element sets.
int BitSpan(const at::Tensor& widened) {
  int highest = std::numeric_limits<int>::min();
  int lowest = std::numeric_limits<int>::max();
  const bool is_dense = widened.is_non_overlapping_and_dense();
  const Doubles values(is_dense ? widened.as_strided({widened.numel()}, {1}) : widened);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (SizeOf(values[i]) == 0) continue;
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint64_t>(std::ldexp(std::abs(std::frexp(values[i], &exponent)), 53));
    highest = std::max(highest, exponent);
    lowest = std::min(lowest, exponent - 53 + std::countr_zero(mantissa));
    if (highest - lowest > kFloatBits) break;
  }
  return highest < lowest ? 0 : highest - lowest;
}

bool FitsMantissa(double value, int bits) {
  const int dropped = std::numeric_limits<double>::digits - 1 - bits;
  return std::countr_zero(std::bit_cast<std::uint64_t>(value)) >= dropped;
}

// Eager's errors, as shares of their radii.
struct ErrorShares {
  double median = 0;
  double largest = 0;
  std::size_t count = 0;
};

ErrorShares ShareOfErrors(const Doubles& real, const Doubles& center, const Doubles& radius) {
  ErrorShares shares;
  std::vector<double> sample;
  const std::size_t step = (real.size() / kSampledErrors) | 1;
  std::size_t next = 0;
  for (std::size_t i = 0; i < real.size(); ++i) {
    const double error = std::abs(real[i] - center[i]);
    if (radius[i] == 0 || !(radius[i] + error < kInfinity)) continue;
    shares.largest = std::max(shares.largest, error / radius[i]);
    ++shares.count;
    if (i < next) continue;
    sample.push_back(error / radius[i]);
    next = i + step;
  }
  if (sample.empty()) return shares;
  const auto middle = sample.begin() + static_cast<std::ptrdiff_t>((sample.size() - 1) / 2);
  std::ranges::nth_element(sample, middle);
  shares.median = *middle;
  return shares;
}

double ScaleFor(const ErrorShares& shares, const History& history, bool may_narrow) {
  // A step that eager took is as large as its radius, and no larger one will come.
  if (history.is_range || (history.has_steps && shares.median > 0.5)) return 1;
  const double needed = shares.median * (shares.count < kElementsForMedian ? 3 : kMediansInRadius);
  // In 16 bits eager rounds at least as often as any other implementation. In float32 its sums can
  // be far more exact than another order's.
  const bool is_typical = history.epsilon > EpsilonOf(at::kFloat) && !history.has_steps &&
                          !history.is_gradient && !history.has_short_factors &&
                          shares.count >= kElementsForNarrowing;
  if (needed > 1 || !may_narrow || !is_typical || shares.median == 0) return std::max(needed, 1.0);
  return std::clamp(std::max(1.5 * needed, 3 * shares.largest), 0.5, 1.0);
}

}  // namespace

double WorkingEpsilon(at::ScalarType dtype) {
  return std::min(EpsilonOf(dtype), EpsilonOf(at::kFloat));
}

double RoundingRadius(at::ScalarType dtype) {
  return (0.5 * WorkingEpsilon(dtype)) + (1.5 * EpsilonOf(dtype));
}

double NarrowUlps(at::ScalarType dtype) { return 4 * EpsilonOf(dtype) / WorkingEpsilon(dtype); }

double AccumulationRadius(at::ScalarType dtype, double terms) {
  return WorkingEpsilon(dtype) * (4 + (2 * std::sqrt(terms)));
}

bool AccumulateExactly(const Tensors& widened) {
  int bits = 0;
  std::uint64_t terms = 1;
  for (const at::Tensor& tensor : widened) {
    bits += BitSpan(tensor);
    terms = std::max<std::uint64_t>(terms, tensor.numel());
  }
  return std::cmp_less_equal(bits + std::bit_width(terms), kFloatBits);
}

at::Tensor Uncertainty(const at::Tensor& values, double relative) {
  const Doubles each(values);
  return Tabulate(values, [&](std::size_t i) {
    return each[i] * 16 == std::round(each[i] * 16) ? 0 : relative * SizeOf(each[i]);
  });
}

at::Tensor ShorteningRadius(const at::Tensor& factors, int mantissa_bits) {
  const Doubles values(factors);
  const double relative = std::ldexp(2, -mantissa_bits);
  bool is_shortened = false;
  const at::Tensor radius = Tabulate(factors, [&](std::size_t i) {
    if (FitsMantissa(values[i], mantissa_bits)) return 0.0;
    is_shortened = true;
    return relative * SizeOf(values[i]);
  });
  return is_shortened ? radius : at::Tensor();
}

void AddRounding(Bound& bound, at::ScalarType dtype, const Rounding& rounding) {
  const double epsilon = EpsilonOf(dtype);
  if (epsilon == 0) return;
  const Doubles center(bound.center);
  const Doubles radius(bound.radius);
  const Doubles terms(rounding.terms);
  const double loose = rounding.ulps * WorkingEpsilon(dtype);
  const double relative = RoundingRadius(dtype) + loose;
  // Nothing wider tells whether a float64 was rounded, so assume not if it fits a float32.
  const int bits = std::min(-std::ilogb(epsilon), kFloatBits - 1);
  // A fast `exp` builds its result from a power of two, and gives zero for the least two of those.
  const bool is_flushed = SmallestNormal(dtype) < 1e-30;
  const double normal = SmallestNormal(dtype) * (is_flushed && loose > 0 ? 4 : 1);
  const double largest = LargestFinite(dtype);
  const double underflow = is_flushed ? normal : normal * epsilon;
  const std::size_t other_part = bound.center.is_complex() ? 1 : 0;
  bound.radius = Tabulate(bound.center, [&](std::size_t i) {
    const double inherited = std::isnan(radius[i]) ? kInfinity : radius[i];
    const double size = std::max(SizeOf(center[i]), SizeOf(center[i ^ other_part]));
    const bool is_held =
        size == 0 || (size >= normal && size <= largest && FitsMantissa(center[i], bits));
    // The bits of a NaN are never exact.
    if (std::isnan(center[i]) && inherited == 0) return std::numeric_limits<double>::min();
    if (loose == 0 && inherited == 0 && is_held) return 0.0;
    // What may be nearly anything up to an infinity may also be that, and NaN at the next step.
    if (inherited > size && size + inherited > largest) return kInfinity;
    const double lost = size < normal && size + inherited > 0 ? underflow : 0;
    const double own = (relative * size) + (loose * terms[i]) + lost;
    // The end of a range is reached, and is then rounded too.
    return bound.history.is_range ? (inherited * (1 + relative + loose)) + own
                                  : Hypotenuse(inherited, own);
  });
  bound.history.epsilon = std::max(bound.history.epsilon, epsilon);
}

Bound Recentered(Bound bound, const at::Tensor& center) {
  if (bound.radius.defined() && Rounds(center) && bound.history.epsilon <= EpsilonOf(at::kDouble)) {
    const Doubles before(bound.center);
    const Doubles after(center);
    const Doubles radius(bound.radius);
    bound.radius = Tabulate(center, [&](std::size_t i) {
      const double gap = Distance(before[i], after[i]);
      return radius[i] + (gap < 1e-11 * SizeOf(after[i]) ? gap : 0);
    });
  }
  bound.center = center;
  return bound;
}

void Calibrate(Bound& bound, const at::Tensor& real, bool may_narrow) {
  const Doubles values(real);
  const Doubles center(bound.center);
  const Doubles radius(bound.radius);
  const bool rounds = Rounds(real);
  const double scale =
      rounds && bound.choices.empty()
          ? ScaleFor(ShareOfErrors(values, center, radius), bound.history, may_narrow)
          : 1;
  const double last_rounding = RoundingRadius(real.scalar_type());
  bool is_open = false;
  const at::Tensor calibrated = Tabulate(real, [&](std::size_t i) {
    const double error = SizeOf(values[i] - center[i]);
    double width = std::isnan(radius[i]) ? kInfinity : radius[i];
    width = std::max(width * scale, std::min(width, last_rounding * SizeOf(center[i])));
    // What does not round is centered on its real values.
    if (!rounds) width += error;
    // An int64 without a bound is only shifted this far.
    if (!rounds && width > 0x1p60) width = kInfinity;
    if (error > width && bound.choices.empty()) width = 3 * error;
    // Eager has overflowed on the way to an exact value, which must not be forgotten.
    if (width == 0 && !std::isfinite(values[i]) && !std::isnan(center[i]) && values[i] != center[i])
      width = std::numeric_limits<double>::min();
    is_open = is_open || width > 0;
    return width;
  });
  bound.radius = is_open ? calibrated : at::Tensor();
  if (!rounds) bound.center = real;
}

}  // namespace branchsmith::oracles
