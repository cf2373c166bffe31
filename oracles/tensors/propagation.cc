#include "oracles/tensors/propagation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/non_finite.h"
#include "oracles/tensors/pointwise.h"
#include "oracles/tensors/resampling.h"
#include "oracles/tensors/rounding.h"
#include "oracles/tensors/softmax.h"
#include "oracles/tensors/sums.h"
#include "oracles/tensors/ties.h"
#include "oracles/tensors/undefined.h"

namespace branchsmith::oracles {
namespace {

constexpr int kSamples = 12;
// One element of a smaller tensor may scale all that is computed from it.
constexpr std::int64_t kFewElements = 32;
// An index that is less certain than this leaves the result without a bound.
constexpr double kWidestIndex = 16;

// Whether it asks only if its operands are zero.
bool TestsTruth(const Operation& call) {
  return call.IsOneOf({"logical_and", "logical_or", "logical_xor", "logical_not", "any", "all"}) ||
         (call.name == "_to_copy" && call.results.front().scalar_type() == at::kBool);
}

// A value may be zero between the ends of its bound.
Bounds AsTruths(Bounds inputs) {
  for (Bound& input : inputs) {
    if (!input.radius.defined() || input.center.is_complex()) continue;
    const at::Tensor reach = Sizes(input.center).le(input.radius).logical_and(input.radius.gt(0));
    input.radius =
        reach.logical_and(input.center.isfinite().logical_or(input.radius.isinf())).to(at::kDouble);
    input.center = input.center.ne(0);
  }
  return inputs;
}

// Type promotion makes a float32 of an integer exponent, and a large one is then even.
Bounds WithPromotedExponent(const Operation& call, Bounds inputs) {
  Bound& exponent = inputs.back();
  if (!call.Has("exponent") && !exponent.IsOpen() && !Rounds(exponent.center) &&
      EpsilonOf(call.results.front().scalar_type()) >= EpsilonOf(at::kFloat))
    exponent.center = exponent.center.to(at::kFloat).to(at::kDouble);
  return inputs;
}

// Whether a copy has to be rounded to fit its new dtype.
bool Narrows(const Operation& call) {
  const at::ScalarType dtype = call.DtypeOf(call.results.front());
  return EpsilonOf(dtype) > 0 && std::ranges::any_of(call.operands, [&](const Operand& operand) {
           const at::ScalarType old = operand.real.scalar_type();
           // float16 has more digits than bfloat16, but a smaller range.
           return !operand.IsIndex() &&
                  (EpsilonOf(old) < EpsilonOf(dtype) || LargestFinite(old) > LargestFinite(dtype));
         });
}

class Propagation {
 public:
  Propagation(const Operation& call, std::uint64_t& seed)
      : call_(call), kind_(call.Kind()), seed_(seed) {}

  Bounds Run() {
    Bounds inputs = call_.OperandBounds();
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (kind_ == OperatorKind::kFactory) inputs[k] = {inputs[k].center};
      if (call_.operands[k].name == "random_samples" && inputs[k].history.reason == Reason::kRandom)
        return PoolAnyWindows(Folded(inputs.front()));
      if (!call_.operands[k].IsIndex() || !inputs[k].radius.defined()) continue;
      if (!ListIndices(inputs, k)) return WithoutBounds(inputs[k].history.reason);
    }
    const bool sets_aside =
        !KeepsChoices(inputs) && std::ranges::all_of(call_.results, &at::Tensor::is_floating_point);
    const NonFiniteChoices aside = sets_aside ? SetAsideNonFinite(inputs) : NonFiniteChoices();
    Bounds results = OverChoices(inputs);
    if (kind_ == OperatorKind::kSelection) OpenTies(call_, Folded(inputs.front()), results);
    OpenUndefined(call_, results);
    const bool mixes = kind_ == OperatorKind::kSum || kind_ == OperatorKind::kProduct ||
                       kind_ == OperatorKind::kSoftmax;
    for (std::size_t r = 0; r < results.size(); ++r) {
      Bound& result = results[r];
      const auto is_center = [&](const at::Tensor& choice) {
        return choice.equal(result.center) &&
               (!choice.is_floating_point() || choice.signbit().equal(result.center.signbit()));
      };
      if (std::ranges::all_of(result.choices, is_center)) result.choices.clear();
      result.history.has_sums = result.history.has_sums || kind_ > OperatorKind::kPointwise;
      result.history.has_selection |= kind_ == OperatorKind::kSelection;
      Calibrate(result, call_.results[r], mixes);
    }
    FollowNonFinite(call_, inputs, aside, results);
    return results;
  }

 private:
  [[nodiscard]] Bounds WithoutBounds(Reason reason) const {
    Bounds results;
    for (const at::Tensor& real : call_.results) results.push_back(Unbounded(real, reason));
    return results;
  }

  // The windows of a fractional pooling lie where random numbers put them, within each channel.
  [[nodiscard]] Bounds PoolAnyWindows(const Bound& input) const {
    Bounds results = WithoutBounds(Reason::kRandom);
    if (call_.name.ends_with("_backward")) return results;
    const std::vector<std::int64_t> dims = call_.name.ends_with("2d")
                                               ? std::vector<std::int64_t>{-2, -1}
                                               : std::vector<std::int64_t>{-3, -2, -1};
    const at::Tensor lowest = Shifted(input, -1).amin(dims, true);
    const at::Tensor highest = Shifted(input, 1).amax(dims, true);
    Bound& pooled = results.front();
    pooled.center = pooled.center + lowest.add(highest).div(2).nan_to_num(0, 0, 0);
    pooled.radius = highest.sub(lowest)
                        .div(2)
                        .nan_to_num(kInfinity, kInfinity)
                        .expand_as(pooled.center)
                        .contiguous();
    pooled.history.Merge({.has_steps = true, .is_range = true});
    AddRounding(pooled, call_.DtypeOf(call_.results.front()));
    return results;
  }

  // Turns the radius of an index into the choices that it allows.
  bool ListIndices(Bounds& inputs, std::size_t k) const {
    Bound index = Folded(inputs[k]);
    const bool is_mask = index.center.scalar_type() == at::kBool;
    const double widest = index.center.numel() == 0 ? 0 : index.radius.max().item<double>();
    if (widest > kWidestIndex && !is_mask) return false;
    const int reach = is_mask ? 1 : static_cast<int>(std::ceil(widest));
    for (int step = -reach; step <= reach; ++step) {
      if (step == 0 && is_mask) continue;
      const at::Tensor moved =
          Shifted({index.center, index.radius.clamp_max(std::abs(step))}, step < 0 ? -1 : 1);
      index.choices.push_back(
          is_mask || IsValidIndex(inputs, k, moved) ? moved : Within(moved, index.center));
    }
    index.radius = at::Tensor();
    inputs[k] = std::move(index);
    return true;
  }

  static at::Tensor Within(const at::Tensor& moved, const at::Tensor& real) {
    return moved.clamp(real.min().clamp_max(0), real.max());
  }

  // On a GPU there is no asking, since a wrong index ends the process.
  [[nodiscard]] bool IsValidIndex(const Bounds& inputs, std::size_t k,
                                  const at::Tensor& index) const {
    if (!call_.results.front().is_cpu()) return false;
    Tensors values = CentersOf(inputs);
    values[k] = index;
    try {
      return !call_.Evaluate(values).empty();
    } catch (const Unfollowable&) {
      return false;
    }
  }

  [[nodiscard]] bool IsOneToOne() const {
    return kind_ == OperatorKind::kPointwise || kind_ == OperatorKind::kMovement;
  }

  // Choices stay choices while each element depends on one of them, and else become a radius.
  [[nodiscard]] bool KeepsChoices(const Bounds& inputs) const {
    double combinations = 1;
    for (const Bound& input : inputs)
      combinations *= static_cast<double>(std::max<std::size_t>(input.choices.size(), 1));
    return IsOneToOne() &&
           combinations <= static_cast<double>(MostChoices(call_.results.front().numel()));
  }

  Bounds OverChoices(Bounds inputs) {
    const auto has_choices = [](const Bound& input) { return !input.choices.empty(); };
    const auto chosen = std::ranges::find_if(inputs, has_choices);
    if (chosen == inputs.end()) return AroundCenters(inputs);
    const bool stay = KeepsChoices(inputs);
    if (!stay && !call_.operands[chosen - inputs.begin()].IsIndex()) {
      *chosen = Folded(*chosen);
      return OverChoices(std::move(inputs));
    }
    const bool is_alone = std::ranges::count_if(inputs, has_choices) == 1;
    const Tensors choices = std::exchange(chosen->choices, {});
    const History history = chosen->history;
    Bounds results = OverChoices(inputs);
    Tensors reach(results.size());
    for (const at::Tensor& choice : choices) {
      chosen->center = choice;
      if (stay) {
        AddChoices(results, OverChoices(inputs));
        continue;
      }
      const Tensors moved = call_.Evaluate(CentersOf(inputs));
      for (std::size_t r = 0; r < results.size(); ++r)
        reach[r] = Larger(reach[r], Gaps(moved[r], results[r].center));
    }
    for (std::size_t r = 0; r < results.size(); ++r) {
      Bound& result = results[r];
      // In a sum, the effects of several indices may have cancelled.
      if (!stay) result.radius = Added(result.radius, reach[r].mul(IsOneToOne() ? 1 : 2));
      result.history.Merge(history);
      result.history.has_steps = true;
      if (is_alone && kind_ == OperatorKind::kPointwise &&
          choices[0].sizes() == result.center.sizes()) {
        result.history.draw = history.draw;
        result.history.keep_chance = history.keep_chance;
      }
    }
    return results;
  }

  static void AddChoices(Bounds& results, const Bounds& others) {
    for (std::size_t r = 0; r < results.size(); ++r) {
      const Tensors& more =
          others[r].choices.empty() ? Tensors{others[r].center} : others[r].choices;
      results[r].choices.insert(results[r].choices.end(), more.begin(), more.end());
      results[r].radius = Larger(results[r].radius, others[r].radius);
    }
  }

  Bounds AroundCenters(const Bounds& inputs) {
    if (TestsTruth(call_)) return ByRule(AsTruths(inputs));
    if (Interpolates(call_) && !Rounds(call_.results.front())) return InterpolateBytes(inputs);
    if (call_.name == "pow") return ByRule(WithPromotedExponent(call_, inputs));
    const bool is_composite = kind_ > OperatorKind::kPointwise && kind_ != OperatorKind::kCount;
    if (!call_.RoundsOnTheWay() || !is_composite) return ByRule(inputs);
    const at::ScalarType dtype = call_.DtypeOf(call_.results.front());
    const double ulps = NarrowUlps(dtype);
    Bounds results =
        ByRule(kind_ == OperatorKind::kSoftmax ? inputs : WithOwnRounding(inputs, ulps));
    AddRounding(results.front(), dtype, {.ulps = ulps});
    return results;
  }

  // Kernels have weights in fixed point, and round to a byte after each dimension.
  [[nodiscard]] Bounds InterpolateBytes(Bounds inputs) const {
    Bound& input = inputs.front();
    input.center = input.center.to(at::kDouble);
    Bounds results = {
        {.center = call_.Evaluate(CentersOf(inputs)).front(), .history = input.history}};
    FollowMonotone(inputs, results);
    Bound& result = results.front();
    result.center = result.center.clamp(0, 255);
    // Bicubic weights magnify the earlier rounding, since some are negative.
    const double reach = call_.name.find("bicubic") == std::string::npos ? 0.51 : 1.13;
    result.radius = Added(result.radius, result.center.new_full(result.center.sizes(), reach));
    result.history.Merge({.has_steps = true, .is_range = true});
    return results;
  }

  Bounds ByRule(const Bounds& inputs) {
    History history;
    for (const Bound& input : inputs) {
      if (input.IsOpen()) history.Merge(input.history);
      if (input.center.numel() < kFewElements)
        history.Merge({.common_factor = RelativeRadius(input)});
    }
    Bounds results;
    for (const at::Tensor& center : call_.Evaluate(CentersOf(inputs)))
      results.push_back({.center = center, .history = history});
    switch (kind_) {
      case OperatorKind::kFactory:
        RoundFactory(results);
        break;
      case OperatorKind::kMovement:
      case OperatorKind::kSelection:
        FollowMonotone(inputs, results);
        if (Narrows(call_)) Round(results, {});
        if (!Rounds(call_.results.front()))
          results[0].history.Merge({.has_steps = true, .is_range = true});
        break;
      case OperatorKind::kAverage:
        FollowMonotone(WithOwnRounding(WithRoundedCoordinates(call_, inputs), 8), results);
        Round(results, {.ulps = 2});
        CoverResampling(call_, inputs, results.front());
        break;
      case OperatorKind::kPointwise:
        BoundPointwise(call_, inputs, results);
        break;
      case OperatorKind::kSum:
        BoundSum(call_, inputs, results);
        break;
      case OperatorKind::kProduct:
        BoundProduct(call_, inputs, results);
        break;
      case OperatorKind::kSoftmax:
        BoundSoftmax(call_, inputs.front(), results.front());
        break;
      case OperatorKind::kCount:
        Sample(inputs, results);
        for (Bound& result : results) result.history.Merge({.has_steps = true, .is_range = true});
        break;
      case OperatorKind::kOther:
        Sample(Rounds(call_.results.front())
                   ? WithOwnRounding(WithRoundedCoordinates(call_, inputs), 16)
                   : inputs,
               results);
        Round(results, {.ulps = 6});
        CoverPartialProducts(inputs, results.front());
        CoverFourierTransform(call_, results.front());
        CoverResampling(call_, inputs, results.front());
        break;
    }
    return results;
  }

  void Round(Bounds& results, const Rounding& rounding) const {
    for (std::size_t r = 0; r < results.size(); ++r)
      AddRounding(results[r], call_.DtypeOf(call_.results[r]), rounding);
  }

  // The elements of a progression are differences of numbers as large as its ends.
  void RoundFactory(Bounds& results) const {
    const at::Tensor& values = results.front().center;
    const bool is_progression = call_.IsOneOf({"arange", "range", "linspace", "logspace"}) ||
                                call_.name.ends_with("_window");
    if (!is_progression || values.numel() == 0 || !Rounds(values) ||
        (call_.name == "arange" &&
         AccumulateExactly({values.narrow(0, 0, std::min<std::int64_t>(values.numel(), 2))}))) {
      return Round(results, {});
    }
    const bool is_linear = call_.name != "logspace" && !values.is_complex();
    Round(results, {is_linear ? 2.0 : 32.0,
                    is_linear ? Sizes(values).max().expand(values.sizes()) : at::Tensor()});
  }

  // In another order, the large factors of a product may overflow before the small ones are met, or
  // the small ones underflow first.
  void CoverPartialProducts(const Bounds& inputs, Bound& result) const {
    if (!call_.IsOneOf({"prod", "cumprod"}) || !call_.results.front().is_floating_point()) return;
    const at::ScalarType dtype = call_.DtypeOf(call_.results.front());
    const at::Tensor largest = call_.Evaluate({Sizes(inputs.front().center).clamp_min(1)}).front();
    const at::Tensor lost = largest.mul(SmallestNormal(dtype));
    result.radius =
        Added(result.radius, lost.masked_fill(largest.gt(LargestFinite(dtype)), kInfinity));
  }

  // An implementation gives the exact result for operands that are off by a little.
  [[nodiscard]] Bounds WithOwnRounding(Bounds inputs, double ulps) const {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      const Operand& operand = call_.operands[k];
      const at::ScalarType dtype = call_.DtypeOf(operand.real);
      if (!Rounds(operand.real)) continue;
      const double shortened =
          operand.mantissa_bits > 0 ? std::ldexp(2, -operand.mantissa_bits) : 0;
      const double relative = RoundingRadius(dtype) + (ulps * WorkingEpsilon(dtype)) + shortened;
      inputs[k].radius = InQuadrature(inputs[k].radius, Sizes(inputs[k].center).mul_(relative));
    }
    return inputs;
  }

  // Where no result falls as an operand rises, or none rises, the ends of the bounds map to the
  // ends.
  void FollowMonotone(const Bounds& inputs, Bounds& results) const {
    if (std::ranges::none_of(inputs, &Bound::IsOpen)) return;
    const bool is_copy = kind_ == OperatorKind::kMovement && Rounds(call_.results.front()) &&
                         std::ranges::all_of(inputs, [](const Bound& input) {
                           return !input.IsOpen() || Rounds(input.center);
                         });
    const auto follow = [&](const auto& move) {
      Tensors values;
      for (const Bound& input : inputs) values.push_back(move(input));
      const Tensors moved = call_.Evaluate(values);
      for (std::size_t r = 0; r < results.size(); ++r)
        results[r].radius = Larger(results[r].radius, Gaps(moved[r], results[r].center));
    };
    follow([](const Bound& input) { return Shifted(input, 1.0); });
    if (is_copy) return;
    follow([](const Bound& input) { return Shifted(input, -1.0); });
    // Shifting makes NaN of elements without a bound, which does not show in a result that is NaN.
    if (!results.front().center.isnan().any().item<bool>()) return;
    follow([](const Bound& input) {
      const bool has_radius = input.radius.defined() && !input.radius.is_complex();
      return has_radius ? input.center.masked_fill(input.radius.isinf(), 0) : input.center;
    });
  }

  // Moves all elements at random, a dozen times, and sees how far each result goes.
  void Sample(const Bounds& inputs, Bounds& results) {
    if (std::ranges::none_of(inputs, &Bound::IsOpen)) return;
    if (kind_ == OperatorKind::kCount) FollowMonotone(inputs, results);
    Tensors scatter(results.size());
    for (int sample = 0; sample < kSamples; ++sample) {
      Tensors values;
      for (const Bound& input : inputs)
        values.push_back(input.IsOpen() ? Shifted(input, RandomSigns(input.center, seed_))
                                        : input.center);
      const Tensors moved = call_.Evaluate(values);
      for (std::size_t r = 0; r < results.size(); ++r) {
        // Bytes after the first result are a workspace.
        if (r > 0 && moved[r].scalar_type() == at::kByte) continue;
        const at::Tensor gaps = Gaps(moved[r], results[r].center);
        results[r].radius = Larger(results[r].radius, gaps);
        if (Rounds(moved[r])) scatter[r] = InQuadrature(scatter[r], gaps);
      }
    }
    // So few samples may by chance show less than there is.
    const double margin = (results.front().history.is_range ? 7 : 1.5) / std::sqrt(kSamples);
    for (std::size_t r = 0; r < results.size(); ++r) {
      if (scatter[r].defined())
        results[r].radius = Larger(results[r].radius, scatter[r].mul(margin));
    }
  }

  const Operation& call_;
  OperatorKind kind_;
  std::uint64_t& seed_;
};

}  // namespace

bool MayOpenBounds(const Operation& call) {
  const bool rounds = std::ranges::any_of(call.results, Rounds);
  switch (call.Kind()) {
    case OperatorKind::kFactory:
      return rounds &&
             !call.IsOneOf({"zeros", "zero", "zeros_like", "new_zeros", "ones", "ones_like"});
    case OperatorKind::kMovement:
      return Narrows(call) || MayBeUndefined(call);
    case OperatorKind::kSelection:
      // A fractional pooling computes where its windows lie, and rounds on the way.
      return LeavesTiesOpen(call) || MayBeUndefined(call) || call.name.starts_with("fractional_");
    case OperatorKind::kCount:
      return MayBeUndefined(call);
    default:
      if (Interpolates(call)) return true;
      // A comparison with a constant that the dtype cannot hold depends on where it is rounded.
      return rounds || MayBeUndefined(call) || Rounds(call.operands.front().real);
  }
}

Bounds Propagate(const Operation& call, std::uint64_t& seed) {
  return Propagation(call, seed).Run();
}

}  // namespace branchsmith::oracles
