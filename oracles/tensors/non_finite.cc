#include "oracles/tensors/non_finite.h"

#include <ATen/ops/where.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/rounding.h"

namespace branchsmith::oracles {
namespace {

constexpr std::array kNonFinite = {std::numeric_limits<double>::quiet_NaN(), kInfinity, -kInfinity};

at::Tensor WhereIs(const at::Tensor& values, double value) {
  return std::isnan(value) ? values.isnan() : values.eq(value);
}

bool HasAny(const at::Tensor& mask) { return mask.any().item<bool>(); }

at::Tensor NoneOf(const at::Tensor& values) { return values.new_zeros(values.sizes(), at::kBool); }

}  // namespace

NonFiniteChoices SetAsideNonFinite(Bounds& inputs) {
  NonFiniteChoices aside;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    Bound& input = inputs[k];
    if (input.choices.empty() || !input.center.is_floating_point()) continue;
    Tensors all = input.choices;
    all.push_back(input.center);
    // A sum is the quickest test, and one that overflows only costs time.
    const auto is_finite = [](const at::Tensor& each) { return HasAny(each.sum().isfinite()); };
    if (std::ranges::all_of(all, is_finite)) continue;
    for (const at::Tensor& choice : input.choices) {
      input.center = at::where(choice.isfinite() & ~input.center.isfinite(), choice, input.center);
    }
    for (at::Tensor& choice : input.choices)
      choice = at::where(choice.isfinite(), choice, input.center);
    for (const double value : kNonFinite) {
      at::Tensor is_possible = NoneOf(input.center);
      for (const at::Tensor& each : all) is_possible |= WhereIs(each, value);
      is_possible &= ~WhereIs(input.center, value);
      if (HasAny(is_possible)) aside.push_back({k, value, is_possible});
    }
  }
  return aside;
}

void FollowNonFinite(const Operation& call, const Bounds& inputs, const NonFiniteChoices& choices,
                     Bounds& results) {
  if (choices.empty()) return;
  const Tensors centers = CentersOf(inputs);
  const Tensors plain = call.Evaluate(centers);
  Tensors reached;
  for (const at::Tensor& each : plain) reached.push_back(NoneOf(each));
  bool may_be_infinite = false;
  for (const auto& [operand, value, is_possible] : choices) {
    Tensors values = centers;
    values[operand] = values[operand].masked_fill(is_possible, value);
    const Tensors moved = call.Evaluate(values);
    for (std::size_t r = 0; r < results.size(); ++r) {
      const at::Tensor has_moved = Gaps(moved[r], plain[r]).gt(0);
      const at::Tensor is_number = has_moved & moved[r].isfinite();
      reached[r] |= has_moved;
      may_be_infinite |= std::isinf(value) || HasAny(has_moved & moved[r].isinf());
      if (HasAny(is_number)) {
        const at::Tensor reach = plain[r].new_zeros(plain[r].sizes());
        results[r].radius = Larger(results[r].radius, reach.masked_fill(is_number, kInfinity));
      }
      results[r].history.Merge(inputs[operand].history);
    }
  }
  for (std::size_t r = 0; r < results.size(); ++r) {
    // Any part of the elements may take such a choice, and infinities of two signs make NaN.
    for (const double value : kNonFinite) {
      if (HasAny(reached[r]) && (may_be_infinite || std::isnan(value)))
        results[r].AddChoice(results[r].center.masked_fill(reached[r], value));
    }
  }
}

Bound FoldedAround(Bound bound, const at::Tensor& center) {
  Bounds finite = {std::move(bound)};
  const NonFiniteChoices aside = SetAsideNonFinite(finite);
  at::Tensor around = center;
  for (const NonFiniteChoice& choice : aside)
    around = at::where(choice.is_possible & ~center.isfinite(), finite.front().center, around);
  Bound folded = Recentered(Folded(std::move(finite.front())), around);
  for (const NonFiniteChoice& choice : aside)
    folded.AddChoice(around.masked_fill(choice.is_possible, choice.value));
  if (!aside.empty()) folded.AddChoice(center);
  return folded;
}

}  // namespace branchsmith::oracles
