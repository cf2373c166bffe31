#include "oracles/tensors/sums.h"

#include <ATen/ops/complex.h>
#include <ATen/ops/minimum.h>
#include <ATen/ops/real.h>
#include <c10/util/accumulate.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

// So much of the terms' errors may have one cause, such as the mean that a norm has subtracted from
// all of them. That part does not cancel. In 16 bits each term's own rounding is far larger.
constexpr double kSharedError = 0.25;

bool MayShareErrors(const Bound& input) {
  const History& history = input.history;
  return input.radius.defined() && !history.is_range &&
         (history.epsilon <= EpsilonOf(at::kFloat) || history.has_short_factors);
}

// Whether most terms but the zeros, by number or by size, take one of a few values.
bool MostlyRepeats(const at::Tensor& terms) {
  constexpr std::size_t kFew = 8;
  const Doubles values(terms);
  std::array<float, kFew> recent{};
  std::size_t fresh = 0;
  double by_number = 0;
  double by_size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = static_cast<float>(values[i]);
    if (value == 0) continue;
    const bool repeats = std::ranges::count(recent, value) > 0;
    if (!repeats) recent[fresh++ % kFew] = value;
    by_number += repeats ? 1 : -1;
    by_size += (repeats ? 1 : -1) * SizeOf(values[i]);
  }
  return by_number > 0 || by_size > 0;
}

// Empty unless it is a plain sum or mean that has terms.
std::vector<std::int64_t> SummedDims(const Operation& call, const at::Tensor& terms) {
  if (!call.IsOneOf({"sum", "nansum", "mean"}) || terms.numel() == 0) return {};
  if (call.Has("dim") && !call.numbers.at("dim").empty() && terms.dim() > 0)
    return {call.numbers.at("dim").begin(), call.numbers.at("dim").end()};
  std::vector<std::int64_t> dims(terms.dim());
  std::iota(dims.begin(), dims.end(), 0);
  return dims;
}

// With the terms of each sum in the last dimension.
at::Tensor RowsOf(const at::Tensor& terms, const std::vector<std::int64_t>& dims) {
  std::vector<std::int64_t> last(dims.size());
  std::iota(last.begin(), last.end(), -std::ssize(dims));
  return terms.movedim(dims, last).flatten(last.front());
}

at::Tensor RadiusOfSharedErrors(const Operation& call, const Bounds& inputs) {
  // Terms that are equal have most likely been computed alike.
  const auto may_share = [&](const Bound& input) {
    if (MayShareErrors(input)) return true;
    const std::vector<std::int64_t> dims = SummedDims(call, input.center);
    return input.radius.defined() && !input.history.is_range && !dims.empty() &&
           MostlyRepeats(RowsOf(input.center, dims).contiguous());
  };
  if (std::ranges::none_of(inputs, may_share)) return {};
  Tensors radii = CentersOf(inputs);
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (call.operands[k].IsIndex()) continue;
    radii[k] = may_share(inputs[k]) ? inputs[k].radius
                                    : inputs[k].center.new_zeros(inputs[k].center.sizes());
  }
  // The rows of a batch share their shortened weights, and eager's errors need not show that.
  const double dim = call.Number("dim", 0);
  const bool is_along_rows = dim == -1 || dim + 1 == static_cast<double>(inputs[0].center.dim());
  const bool shares_all = inputs[0].history.has_short_factors && !is_along_rows;
  return call.Evaluate(radii, 1).front() * (shares_all ? 1 : kSharedError);
}

// As the gradient of a weight does: `rows.t() @ other` or `other @ rows`.
bool SumsOverBatch(const Operation& call, std::size_t factor) {
  if (call.name != "mm") return call.name == "convolution_backward" && factor == 0;
  return call.operands[factor].real.is_contiguous() == (factor == 1);
}

void CoverSharedErrors(const Operation& call, const Bounds& inputs, std::size_t factor,
                       Bounds& results) {
  if (!MayShareErrors(inputs[factor]) || !SumsOverBatch(call, factor)) return;
  Tensors values = CentersOf(inputs);
  values[factor] =
      inputs[factor].radius * (inputs[factor].history.has_short_factors ? 1 : kSharedError);
  const Tensors shifts = call.Evaluate(values);
  for (std::size_t r = 0; r < results.size(); ++r) {
    const bool is_for_input = call.name != "mm" && shifts[r].sizes() == inputs[1].center.sizes();
    if (!is_for_input) results[r].radius = Larger(results[r].radius, Sizes(shifts[r]));
  }
}

// The radius, with `share` of the value itself added, to the first or second power. The tensor
// keeps its layout, since transposing a large weight would cost more than the product.
at::Tensor PowerOfRadius(const Bound& input, double share, int power) {
  const at::Tensor& center = input.center;
  if (center.dim() == 2 && !center.is_contiguous() && center.t().is_contiguous()) {
    const at::Tensor radius = input.radius.defined() ? input.radius.t() : input.radius;
    return PowerOfRadius({center.t(), radius}, share, power).t();
  }
  const Doubles values(center);
  const Doubles radius(input.radius);
  return Tabulate(center, [&](std::size_t i) {
    const double own = share * SizeOf(values[i]);
    if (power == 1 || std::isinf(radius[i])) return radius[i] + own;
    return std::min((radius[i] * radius[i]) + (own * own), 1e300);
  });
}

// `spread(power)` gives, for each result, the sum of its terms' radii to that power.
template <class Spread>
void SetRadii(Bounds& results, Spread spread) {
  if (results.front().history.is_coherent) {
    const Tensors worst = spread(1);
    for (std::size_t r = 0; r < results.size(); ++r) results[r].radius = worst[r];
    return;
  }
  const Tensors squares = spread(2);
  const Tensors worst = results.front().history.is_range ? spread(1) : Tensors();
  for (std::size_t r = 0; r < results.size(); ++r) {
    results[r].radius = squares[r].sqrt_();
    if (worst.empty()) continue;
    const at::Tensor likely = results[r].radius.mul_(kRangeToRadius);
    results[r].history.is_range = worst[r].le(likely).all().item<bool>();
    results[r].radius = at::minimum(likely, worst[r]);
  }
}

double TermsOfSum(const Operation& call) {
  const at::Tensor& first = call.operands.front().real;
  if (call.name == "cumsum" && first.dim() > 0)
    return static_cast<double>(first.size(static_cast<std::int64_t>(call.Number("dim", 0))));
  auto terms = static_cast<double>(first.numel()) /
               static_cast<double>(std::max<std::int64_t>(call.results.front().numel(), 1));
  for (const Operand& operand : call.operands) {
    if (operand.IsIndex() && !call.name.ends_with("indices_backward"))
      terms = std::max(terms, static_cast<double>(operand.real.numel()));
  }
  return std::max(terms, 1.0);
}

// What one running total loses if it takes the terms in their order. That is far more than chance
// would have it if their last bits are alike. Nothing for a short sum.
at::Tensor DriftOfRunningTotal(const Operation& call, const at::Tensor& terms,
                               const at::Tensor& sum) {
  const std::vector<std::int64_t> dims = SummedDims(call, terms);
  const double count = TermsOfSum(call);
  // Past this length, kernels split a total into chunks.
  constexpr double kLongestRun = 8192;
  if (dims.empty() || count < 256 || count > kLongestRun || terms.is_complex()) return {};
  const at::Tensor rows = RowsOf(terms.to(at::kDouble).nan_to_num(0, 0, 0), dims);
  const double epsilon = WorkingEpsilon(call.DtypeOf(call.results.front()));
  const at::Tensor ulps = rows.cumsum(-1).abs_().log2_().floor_().exp2_().mul_(epsilon);
  const at::Tensor lost = rows.div(ulps).round_().mul_(ulps).sub_(rows).nan_to_num_(0, 0, 0);
  return lost.sum(-1).abs_().reshape(sum.sizes()).div(call.name == "mean" ? count : 1);
}

// The largest that the running total gets, which is what each addition rounds.
at::Tensor LargestPartialSums(const Operation& call, const at::Tensor& terms,
                              const at::Tensor& sum) {
  const std::vector<std::int64_t> dims = SummedDims(call, terms);
  if (dims.empty()) return Sizes(sum);
  at::Tensor partial = terms.to(at::kDouble).nan_to_num(0, 0, 0);
  for (const std::int64_t dim : dims) partial.cumsum_(dim);
  const at::Tensor largest = partial.abs_().amax(dims).reshape(sum.sizes());
  return call.name == "mean" ? largest / TermsOfSum(call) : largest;
}

bool IsExact(const Operation& call, const Bounds& inputs) {
  Tensors terms;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (inputs[k].IsOpen()) return false;
    if (Rounds(call.results.front()) && !call.operands[k].IsIndex())
      terms.push_back(inputs[k].center.to(at::kDouble));
  }
  return AccumulateExactly(terms) && call.Number("alpha", 1) == 1 && call.Number("beta", 1) == 1;
}

// Scattered and running sums of 16-bit values may be rounded to 16 bits after every addition.
at::Tensor RadiusOfNarrowTotals(const Operation& call, const Bounds& inputs) {
  const double epsilon = EpsilonOf(call.DtypeOf(call.results.front()));
  if (epsilon <= EpsilonOf(at::kFloat) || call.IsOneOf({"sum", "nansum", "mean", "trace"}))
    return {};
  Tensors counts = CentersOf(inputs);
  Tensors sizes = counts;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (call.operands[k].IsIndex()) continue;
    sizes[k] = Sizes(inputs[k].center);
    counts[k] = sizes[k].sign();
  }
  const at::Tensor additions = call.Evaluate(counts, 1).front().sub_(1).clamp_min_(0);
  return additions.sqrt_().mul_(call.Evaluate(sizes, 1).front()).mul_(epsilon);
}

// A transposed convolution, which is also the gradient of a plain one, scatters its products. It
// may round a 16-bit total once for each element of the window.
double ShareOfScattering(const Operation& call) {
  const double epsilon = EpsilonOf(call.DtypeOf(call.results.front()));
  const bool scatters =
      (call.name == "convolution_backward") != (call.Number("transposed", 0) != 0);
  if (!scatters || epsilon <= EpsilonOf(at::kFloat)) return 0;
  const at::Tensor& weight = std::ranges::find(call.operands, "weight", &Operand::name)->real;
  return epsilon * std::sqrt(static_cast<double>(c10::multiply_integers(weight.sizes().slice(2))));
}

// Such a total may also overflow on its way, in one order of its terms and not in another.
void OpenOverflowOfScattering(const Operation& call, const Bounds& inputs, Bounds& results) {
  const at::ScalarType dtype = call.DtypeOf(call.results.front());
  if (dtype != at::kHalf || ShareOfScattering(call) == 0) return;
  Tensors sizes = CentersOf(inputs);
  for (at::Tensor& each : sizes) each = Sizes(each);
  results.front().radius.masked_fill_(call.Evaluate(sizes).front().gt(LargestFinite(dtype)),
                                      kInfinity);
}

// An infinity takes the sign of its factor, and is NaN if that is zero.
bool HasInfinityOfOpenSign(const Bound& one, const Bound& other) {
  return other.radius.defined() && one.center.isinf().any().item<bool>() &&
         Sizes(other.center).le(other.radius).logical_and(other.radius.gt(0)).any().item<bool>();
}

bool IsPadded(const Operation& call) {
  return call.name.starts_with("convolution") && call.Has("padding") &&
         std::ranges::any_of(call.numbers.at("padding"), [](double each) { return each != 0; });
}

// Where eager has passed over the zeros. A transposed convolution has them around each element.
void ListNansOfPadding(const Operation& call, const Bounds& inputs, Bound& result) {
  const bool is_transposed = call.Number("transposed", 0) != 0;
  if (call.name != "convolution" || !(IsPadded(call) || is_transposed) ||
      inputs[1].center.isfinite().all().item<bool>())
    return;
  Tensors values = CentersOf(inputs);
  for (at::Tensor& each : values)
    each = each.new_full(each.sizes(), &each == values.data() ? 1 : 0);
  values[1].masked_fill_(inputs[1].center.isfinite().logical_not(), 1);
  const at::Tensor met = call.Evaluate(values).front();
  const at::Tensor most = met.flatten(2).amax(2, true).expand_as(met.flatten(2)).reshape_as(met);
  const at::Tensor meets_zero = is_transposed ? most.gt(0) : met.lt(most);
  result.choices = {result.center, result.center.masked_fill(meets_zero, std::nan(""))};
}

// A convolution may multiply the zeros of its padding, or pass over them. With a factor that is not
// finite, only the first way gives NaN.
void OpenPaddingTimesInfinity(const Operation& call, Bounds& results) {
  if (!IsPadded(call)) return;
  for (const Operand& factor : call.operands) {
    const bool is_weight = factor.name == "weight";
    if (!(is_weight || factor.name == "grad_output") || factor.real.isfinite().all().item<bool>())
      continue;
    const at::Tensor& weight = std::ranges::find(call.operands, "weight", &Operand::name)->real;
    for (Bound& result : results) {
      const bool is_for_weight =
          call.name != "convolution" && result.center.sizes() == weight.sizes();
      if (is_weight != is_for_weight) result.radius.masked_fill_(result.center.isnan(), kInfinity);
    }
  }
}

}  // namespace

void BoundSum(const Operation& call, const Bounds& inputs, Bounds& results) {
  Bound& result = results.front();
  const at::ScalarType dtype = call.DtypeOf(call.results.front());
  const double terms = TermsOfSum(call);
  const double share = IsExact(call, inputs) ? 0 : AccumulationRadius(dtype, terms);
  SetRadii(results, [&](int power) {
    Tensors values = CentersOf(inputs);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (!call.operands[k].IsIndex()) values[k] = PowerOfRadius(inputs[k], share, power);
    }
    const at::Tensor sum = call.Evaluate(values, power).front().to(at::kDouble);
    return Tensors{call.name == "mean" && power == 2 ? sum / terms : sum};
  });
  result.radius = Larger(result.radius, RadiusOfSharedErrors(call, inputs));
  result.radius = InQuadrature(result.radius, RadiusOfNarrowTotals(call, inputs));
  Rounding rounding{.ulps = call.name == "mean" ? 1.0 : 0.0};
  if (share > 0) {
    // Terms that are much alike are all rounded the same way, until the total is split into chunks.
    const double bias = std::min(terms / (MostlyRepeats(inputs[0].center) ? 8 : 64), 1024.0);
    rounding = {2 + std::sqrt(terms) + bias,
                LargestPartialSums(call, inputs[0].center, result.center)};
  }
  AddRounding(result, dtype, rounding);
  if (share > 0)
    result.radius =
        Added(result.radius, DriftOfRunningTotal(call, inputs[0].center, result.center));
}

void BoundProduct(const Operation& call, Bounds inputs, Bounds& results) {
  std::vector<std::size_t> factors;
  double coherent = 0;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (!IsFactor(call.name, call.operands[k].name)) continue;
    factors.push_back(k);
    if (call.operands[k].is_foldable) {
      const double relative = RoundingRadius(call.DtypeOf(call.results.front()));
      inputs[k].radius = InQuadrature(inputs[k].radius, Sizes(inputs[k].center).mul_(relative));
    }
    const int bits = call.operands[k].mantissa_bits;
    const at::Tensor shortening =
        bits > 0 ? ShorteningRadius(inputs[k].center, bits) : at::Tensor();
    if (!shortening.defined()) continue;
    inputs[k].radius = InQuadrature(inputs[k].radius, shortening);
    // Triton truncates, which shrinks every product.
    coherent += std::ldexp(1, -bits);
    for (Bound& result : results)
      result.history.Merge({.epsilon = std::ldexp(1, -bits), .has_short_factors = true});
  }
  const auto size = [](const at::Tensor& tensor) {
    return static_cast<double>(std::max<std::int64_t>(tensor.numel(), 1));
  };
  const at::Tensor& left = inputs[factors[0]].center;
  const at::Tensor& right = inputs[factors[1]].center;
  // The gradient of a convolution's weight sums over the batch and the image.
  const double terms = call.name == "convolution_backward"
                           ? std::max(size(left) / size(left.select(0, 0).select(0, 0)),
                                      size(left) / static_cast<double>(left.size(1)))
                           : std::sqrt(size(left) * size(right) / size(call.results.front()));
  const at::ScalarType dtype = call.DtypeOf(call.results.front());
  const double share = IsExact(call, inputs) ? 0 : AccumulationRadius(dtype, terms);
  // The product may be rounded before an addend comes in.
  const bool is_narrow = EpsilonOf(dtype) > EpsilonOf(at::kFloat);
  const double share_of_addend = share + (is_narrow ? RoundingRadius(dtype) : 0);
  const bool are_others_open = std::any_of(factors.begin() + 1, factors.end(),
                                           [&](std::size_t k) { return inputs[k].IsOpen(); });
  SetRadii(results, [&](int power) {
    Tensors values(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      const bool is_factor = std::ranges::count(factors, k) > 0;
      values[k] = k == factors[0] ? PowerOfRadius(inputs[k], share + ShareOfScattering(call), power)
                  : is_factor     ? PowerOfRadius({inputs[k].center}, 1, power)
                                  : PowerOfRadius(inputs[k], share_of_addend, power);
    }
    Tensors sums = call.Evaluate(values, power);
    if (!are_others_open) return sums;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      const bool is_factor = std::ranges::count(factors, k) > 0;
      values[k] = k == factors[0]
                      ? PowerOfRadius(inputs[k], 1, power)
                      : PowerOfRadius(is_factor ? inputs[k] : Bound{inputs[k].center}, 0, power);
    }
    const Tensors more = call.Evaluate(values, power);
    for (std::size_t r = 0; r < sums.size(); ++r) {
      // The gradient of a bias has one factor only.
      if (call.name != "convolution_backward" || sums[r].dim() > 1) sums[r].add_(more[r]);
    }
    return sums;
  });
  // Terms this large may overflow a running total, though not the whole sum.
  const double overflowing =
      share * LargestFinite(c10::promoteTypes(dtype, at::kFloat)) / (2 * std::sqrt(terms));
  for (Bound& result : results) {
    if (share > 0 && !result.radius.is_complex())
      result.radius.masked_fill_(result.radius.gt(overflowing), kInfinity);
  }
  for (const std::size_t k : factors) CoverSharedErrors(call, inputs, k, results);
  const double ulps = ((share / 2) + coherent) / std::max(WorkingEpsilon(dtype), 1e-300);
  for (std::size_t r = 0; r < results.size(); ++r)
    AddRounding(results[r], call.DtypeOf(call.results[r]), {.ulps = ulps});
  if (HasInfinityOfOpenSign(inputs[factors[0]], inputs[factors[1]]) ||
      HasInfinityOfOpenSign(inputs[factors[1]], inputs[factors[0]])) {
    for (Bound& result : results)
      result.radius.masked_fill_(result.center.isfinite().logical_not(), kInfinity);
  }
  OpenOverflowOfScattering(call, inputs, results);
  OpenPaddingTimesInfinity(call, results);
  ListNansOfPadding(call, inputs, results.front());
  if (share == 0 && call.IsOneOf({"mm", "bmm", "mv"}) && Rounds(call.results.front())) {
    const Tensors squares = {PowerOfRadius(inputs[0], AccumulationRadius(dtype, terms), 2),
                             PowerOfRadius(inputs[1], 1, 2)};
    results[0].history.radius_with_addend = call.Evaluate(squares, 2).front().sqrt_();
  }
}

// The angles of its factors grow with the length, and so does their rounding, up to the length at
// which kernels split a transform. Which results an infinity or a NaN spoils depends on that
// splitting, except for the first, which is a plain sum.
void CoverFourierTransform(const Operation& call, Bound& result) {
  if (!call.name.starts_with("_fft_") || !call.Has("dim") || result.center.numel() == 0) return;
  const std::vector<std::int64_t> dims(call.numbers.at("dim").begin(),
                                       call.numbers.at("dim").end());
  std::int64_t length = 0;
  for (const std::int64_t dim : dims)
    length += std::max(call.operands.front().real.size(dim), result.center.size(dim));
  const double share = 8 * static_cast<double>(std::min<std::int64_t>(length, 64)) *
                       WorkingEpsilon(call.DtypeOf(call.results.front()));
  const at::Tensor typical = result.center.abs().square().mean(dims, true).sqrt();
  const at::Tensor reach =
      typical.mul(share).nan_to_num(kInfinity, kInfinity).expand_as(result.center);
  const at::Tensor real_reach = reach.clone();
  at::Tensor first_reach = real_reach;
  at::Tensor first = at::real(result.center);
  for (const std::int64_t dim : dims) {
    first_reach = first_reach.narrow(dim, 0, 1);
    first = first.narrow(dim, 0, 1);
  }
  first_reach.masked_fill_(first.isnan(), 0);
  result.radius = Added(result.radius,
                        result.center.is_complex() ? at::complex(real_reach, reach) : real_reach);
}

}  // namespace branchsmith::oracles
