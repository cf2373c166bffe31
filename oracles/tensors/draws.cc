#include "oracles/tensors/draws.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

constexpr double kDeviations = 7;

// The ends of the distribution, for those that have any to speak of.
std::optional<std::pair<double, double>> RangeOf(const Operation& call) {
  if (!IgnoresOperands(call) || call.results.front().is_complex()) return std::nullopt;
  if (call.IsOneOf({"rand", "rand_like", "uniform"}))
    return std::pair(call.Number("from", 0), call.Number("to", 1));
  if (call.IsOneOf({"randint", "randint_like", "randperm"}) || call.Has("to")) {
    return std::pair(call.Number("low", call.Number("from", 0)),
                     call.Number("high", call.Number("to", call.Number("n", 0))) - 1);
  }
  if (call.IsOneOf({"randn", "randn_like", "normal"})) {
    const double reach = kDeviations * call.Number("std", 1);
    return std::pair(call.Number("mean", 0) - reach, call.Number("mean", 0) + reach);
  }
  if (call.name == "exponential") return std::pair(0.0, 4 * kDeviations / call.Number("lambd", 1));
  return std::nullopt;
}

Bound DroppedOrKept(const at::Tensor& real, const at::Tensor& kept, int draw, double chance) {
  const at::Tensor center = real.to(Widened(real.scalar_type()), false, true);
  return {.center = center,
          .choices = {center.new_zeros(center.sizes()), kept.to(center.scalar_type())},
          .history = {
              .reason = Reason::kRandom, .has_steps = true, .draw = draw, .keep_chance = chance}};
}

}  // namespace

bool IgnoresOperands(const Operation& call) {
  return call.name.ends_with("_like") || std::ranges::all_of(call.operands, &Operand::is_written);
}

Bounds BoundDraw(const Operation& call, int draw) {
  const at::Tensor& real = call.results.front();
  const at::Tensor ones = real.new_ones(real.sizes());
  if (call.name == "bernoulli")
    return {DroppedOrKept(real, ones, draw, IgnoresOperands(call) ? call.Number("p", 0.5) : -1)};
  if (call.name == "native_dropout") {
    const Bound input = Folded(call.operands.front().bound);
    const double scale = 1 / (1 - call.Number("p", 0));
    Bound result = DroppedOrKept(real, input.center * scale, draw, 1 / scale);
    Bound kept{result.choices.back(), input.radius.defined() ? input.radius * scale : input.radius};
    AddRounding(kept, real.scalar_type());
    result.radius = kept.radius;
    return {result, DroppedOrKept(call.results.back(), ones, draw, 1 / scale)};
  }
  Bounds results;
  for (const at::Tensor& each : call.results) results.push_back(Unbounded(each, Reason::kRandom));
  if (const auto range = RangeOf(call)) {
    const auto [low, high] = *range;
    Bound& result = results.front();
    if (Rounds(real)) result.center.fill_((low + high) / 2);
    result.radius = Larger(Sizes(result.center.to(at::kDouble) - low),
                           Sizes(result.center.to(at::kDouble) - high));
    result.history.Merge({.has_steps = true, .is_range = true});
  }
  if (call.name == "randperm") results.front().history.distinct_along = 0;
  return results;
}

}  // namespace branchsmith::oracles
