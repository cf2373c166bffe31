#include "oracles/tensors/signs.h"

#include <ATen/ops/where.h>

#include <algorithm>
#include <array>

namespace branchsmith::oracles {
namespace {

bool ReadsSign(const Operation& call) {
  return (call.name == "signbit" || (call.name == "copysign" && call.operands.size() > 1)) &&
         call.operands[call.name == "signbit" ? 0 : 1].real.is_floating_point();
}

// An extreme may be either of two zeros, since they are equal.
bool ChoosesAmongZeros(const Operation& call) {
  const bool is_extreme =
      call.IsOneOf({"amax", "amin", "max", "min", "maximum", "minimum", "fmax", "fmin"}) ||
      call.name.starts_with("clamp") ||
      (call.name.find("max_pool") != std::string::npos && !call.name.ends_with("_backward"));
  if (!is_extreme || !call.results.front().is_floating_point()) return false;
  const auto has_zero = [&](bool is_negative) {
    return std::ranges::any_of(call.operands, [&](const Operand& each) {
      return !each.is_written &&
             each.real.eq(0).logical_and(each.real.signbit().eq(is_negative)).any().item<bool>();
    });
  };
  return has_zero(true) && has_zero(false);
}

void ListOtherSigns(const at::Tensor& is_open, Bound& result) {
  if (!is_open.defined() || !is_open.any().item<bool>()) return;
  const Tensors given = result.choices.empty() ? Tensors{result.center} : result.choices;
  for (const at::Tensor& each : given) {
    const bool is_test = each.scalar_type() == at::kBool;
    result.AddChoice(at::where(is_open, is_test ? each.logical_not() : each.neg(), each));
  }
  result.history.Merge({.reason = Reason::kUndefined, .has_steps = true});
}

// IEEE 754 does not say which sign arithmetic gives to a NaN.
void ListSignsOfNan(const Operation& call, Bound& result) {
  ListOtherSigns(call.operands[call.name == "signbit" ? 0 : 1].bound.center.isnan(), result);
}

// An extreme has met both zeros if it comes out the same whichever of them is taken as the larger.
void ListSignsOfZero(const Operation& call, Bound& result) {
  const auto with_zeros_at = [&](double tiny) {
    Tensors values = CentersOf(call.OperandBounds());
    for (at::Tensor& each : values) {
      if (each.is_floating_point())
        each =
            at::where(each.eq(0), each.signbit().to(each.dtype()).mul(-2).add(1).mul(tiny), each);
    }
    return call.Evaluate(values).front();
  };
  const at::Tensor moved = with_zeros_at(1e-300);
  ListOtherSigns(result.center.eq(0) & moved.ne(0) & moved.eq(with_zeros_at(-1e-300)), result);
}

bool HasLimitOfZero(const Operation& call) {
  const auto is_zero = [&](const char* limit) { return call.Number(limit, 1) == 0; };
  return call.name == "relu" ||
         (call.IsOneOf({"clamp", "clamp_min", "clamp_max", "hardtanh"}) &&
          std::ranges::any_of(std::array{"min", "max", "min_val", "max_val"}, is_zero));
}

// The zeros of a result that correct kernels give either sign; undefined if it can have none.
at::Tensor ZerosOfEitherSign(const Operation& call, const Bound& result) {
  if (!result.center.is_floating_point()) return {};
  // Eager's own kernels disagree here.
  if (call.name == "softshrink") return result.center.eq(0);
  const bool is_sum = call.IsOneOf({"sum", "nansum", "mean", "cumsum"});
  // IEEE 754 defines no sign for these, which may hand on a single term or compute with it.
  const bool is_composite =
      call.Kind() == OperatorKind::kAverage ||
      (call.Kind() == OperatorKind::kOther && !call.IsOneOf({"prod", "cumprod"}));
  if (!is_sum && !is_composite && !HasLimitOfZero(call)) return {};
  Tensors values = CentersOf(call.OperandBounds());
  at::Tensor& first = values.front();
  const at::Tensor is_zero = result.center.eq(0);
  if (!first.is_floating_point() || !is_zero.any().item<bool>()) return {};
  const at::Tensor is_negative_zero = first.eq(0) & first.signbit();
  if (!is_sum) return is_zero & (is_composite ? is_negative_zero.any() : is_negative_zero);
  // A sum of negative zeros alone is positive only if it starts from 0 and not from its first term.
  first = (is_negative_zero | first.isnan()).logical_not().to(first.dtype());
  return call.Evaluate(values).front().eq(0) & is_zero & is_negative_zero.any();
}

}  // namespace

bool MayLeaveSignOpen(const Operation& call) { return ReadsSign(call) || ChoosesAmongZeros(call); }

void OpenSigns(const Operation& call, Bound& result) {
  if (ReadsSign(call)) ListSignsOfNan(call, result);
  if (ChoosesAmongZeros(call)) ListSignsOfZero(call, result);
  ListOtherSigns(ZerosOfEitherSign(call, result), result);
}

}  // namespace branchsmith::oracles
