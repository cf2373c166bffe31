#include "oracles/tensors/undefined.h"

#include <ATen/core/List.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/searchsorted.h>
#include <ATen/ops/where.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/resampling.h"
#include "oracles/tensors/signs.h"
#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

at::Tensor MarkOf(const at::Tensor& tensor) {
  return at::scalar_tensor(90.7, at::kDouble).to(tensor.device(), tensor.scalar_type());
}

bool WritesByIndex(const Operation& call) {
  return call.Kind() == OperatorKind::kMovement && call.operands.size() > 2 &&
         (call.name.find("index_put") != std::string::npos ||
          call.IsOneOf({"scatter", "index_copy", "put"}));
}

bool CastsToInteger(const Operation& call) {
  return call.IsOneOf({"_to_copy", "copy", "sum", "cumsum", "prod"}) &&
         call.operands.back().real.is_floating_point() &&
         at::isIntegralType(call.results.front().scalar_type(), /*includeBool=*/false);
}

// A binary search gives no one answer in a row of boundaries that is out of order or has a NaN.
// Returns the length of each such row and 0 for the others, or nothing if there is none.
at::Tensor LengthsOfUnsortedRows(const Operation& call) {
  const auto rows = std::ranges::find_if(call.operands, [](const Operand& each) {
    return each.name == "boundaries" || each.name == "sorted_sequence";
  });
  if (rows == call.operands.end() || rows->real.dim() == 0 ||
      std::ranges::count(call.operands, "sorter", &Operand::name) > 0)
    return {};
  const at::Tensor is_unsorted =
      rows->real.ne(std::get<0>(rows->real.sort())).any(-1, rows->real.dim() > 1);
  return is_unsorted.any().item<bool>() ? is_unsorted.to(at::kDouble).mul(rows->real.size(-1))
                                        : at::Tensor();
}

// These may be computed from running means, from sums, or with their factors folded together.
bool HasSeveralFormulas(const Operation& call) {
  return call.IsOneOf({"var", "std", "var_mean", "std_mean", "native_layer_norm",
                       "native_group_norm", "lerp", "multi_margin_loss", "grid_sampler_2d",
                       "grid_sampler_3d"}) ||
         (Interpolates(call) && !call.name.ends_with("_backward")) ||
         (call.name.find("batch_norm") != std::string::npos && !call.name.ends_with("_backward"));
}

// Whether the written memory overlaps itself, or is also read through another view.
bool MayOverlap(const Operation& call) {
  if (std::ranges::count_if(call.operands, &Operand::is_written) != 1) return false;
  const at::Tensor& target = call.results.front();
  if (call.Kind() == OperatorKind::kFactory || target.numel() == 0) return false;
  return !target.is_non_overlapping_and_dense() ||
         std::ranges::any_of(call.operands, [&](const Operand& operand) {
           return operand.real.is_alias_of(target) && !operand.real.is_set_to(target);
         });
}

// The flat position that each element of the source is written to.
at::Tensor Destinations(const Operation& call) {
  const at::Tensor& self = call.operands.front().real;
  const at::Tensor places =
      at::arange(self.numel(), self.options().dtype(at::kLong)).view(self.sizes());
  const at::Tensor& index = call.operands[1].real;
  const auto dim = static_cast<std::int64_t>(call.Number("dim", 0));
  if (call.name == "scatter") return places.gather(dim, index);
  if (call.name == "index_copy") return places.index_select(dim, index);
  if (call.name == "put") return places.take(index);
  c10::List<std::optional<at::Tensor>> indices;
  for (const Operand& operand : call.operands) {
    if (operand.name != "indices") continue;
    indices.resize(operand.position);
    indices.push_back(operand.real);
  }
  return places.index(indices);
}

at::Tensor AsWritten(const Operation& call, at::Tensor source, at::IntArrayRef sizes) {
  if (call.name == "scatter") {
    for (std::int64_t dim = 0; dim < source.dim() && dim < std::ssize(sizes); ++dim)
      source = source.narrow(dim, 0, sizes[dim]);
  }
  const bool fits = source.numel() == c10::multiply_integers(sizes);
  while (!fits && source.dim() > std::ssize(sizes)) source = source.squeeze(0);
  return (fits ? source : source.expand(sizes)).reshape({-1});
}

// Choice `k` holds, in each place, the k-th value that is written there.
void ListWriters(const Operation& call, Bound& result) {
  const at::Tensor destinations = Destinations(call);
  if (destinations.numel() == 0) return;
  const auto [places, order] = destinations.reshape({-1}).sort(true, 0, false);
  const at::Tensor turns =
      at::arange(places.numel(), places.options()) - at::searchsorted(places, places);
  const std::int64_t most = turns.max().item<std::int64_t>() + 1;
  if (most == 1) return;
  const auto in_order = [&](const at::Tensor& source) {
    return AsWritten(call, source.to(places.device()), destinations.sizes()).index_select(0, order);
  };
  const Bound source = Folded(
      std::ranges::find_if(call.operands.rbegin(), call.operands.rend(), [](const Operand& each) {
        return each.name != "out";
      })->bound);
  const at::Tensor values = in_order(source.center).to(result.center.scalar_type());
  at::Tensor reach = source.radius.defined() ? in_order(source.radius) : at::Tensor();
  if (most <= MostChoices(result.center.numel())) {
    for (std::int64_t turn = 0; turn < most; ++turn) {
      const at::Tensor now = turns.eq(turn);
      result.choices.push_back(
          result.center.put(places.masked_select(now), values.masked_select(now)));
    }
  } else {
    reach = Added(reach, Gaps(values, result.center.take(places)));
  }
  if (reach.defined() && !reach.is_complex()) {
    const at::Tensor widest =
        reach.new_zeros({result.center.numel()}).scatter_reduce(0, places, reach, "amax");
    result.radius = Larger(result.radius, widest.view(result.center.sizes()));
  }
  result.history.Merge(
      {.reason = Reason::kUndefined, .has_steps = true, .is_range = result.choices.empty()});
}

// The center was computed from copies, as if all was read before anything was written. An element
// may be anywhere between that, for any of its writers, and what eager's loop has left there.
void CoverOverlap(const Operation& call, Bound& result) {
  const at::Tensor& target = call.results.front();
  if (target.is_complex()) return;
  const std::int64_t length = StorageLength(target);
  const at::Tensor addresses =
      at::arange(length, target.options().dtype(at::kLong))
          .as_strided(target.sizes(), target.strides(), target.storage_offset())
          .contiguous();
  const bool is_read_elsewhere = std::ranges::any_of(call.operands, [&](const Operand& operand) {
    return !operand.is_written && operand.real.is_alias_of(target);
  });
  if (!is_read_elsewhere && addresses.view({-1}).bincount().max().item<std::int64_t>() == 1) return;
  result = Folded(result);
  const at::Tensor gaps = Gaps(result.center, target);
  const at::Tensor beyond = result.radius.defined() ? gaps.gt(result.radius) : gaps.gt(0);
  if (!beyond.any().item<bool>()) return;
  const at::Tensor reach = Added(result.radius, gaps);
  result.radius = reach.new_zeros({length})
                      .scatter_reduce(0, addresses.view({-1}), reach.reshape({-1}), "amax")
                      .take(addresses);
  result.center = target.to(result.center.scalar_type(), /*non_blocking=*/false, /*copy=*/true);
  result.history.Merge({.reason = Reason::kUndefined, .has_steps = true, .is_range = true});
}

void OpenOutOfRange(const Operation& call, Bound& result) {
  const at::Tensor& real = call.results.front();
  const bool is_signed = at::isSignedType(real.scalar_type());
  const double limit = std::ldexp(1.0, static_cast<int>(real.itemsize() * 8) - int{is_signed});
  const at::Tensor source = call.operands.back().real.to(real.device(), at::kDouble);
  const auto fits = [&](const at::Tensor& values) {
    return values.lt(limit).logical_and(values.gt(is_signed ? -limit - 1 : -1));
  };
  at::Tensor outside = fits(source).logical_not();
  // It is enough that rounding can take the value out of the range.
  if (const Bound& bound = call.operands.back().bound; bound.radius.defined()) {
    for (const double end : {-1.0, 1.0})
      outside |= fits(Shifted(bound, end).to(real.device(), at::kDouble)).logical_not();
  }
  if (!outside.any().item<bool>()) return;
  if (!call.IsOneOf({"_to_copy", "copy"})) outside = outside.any();
  const at::Tensor radius = source.new_zeros(real.sizes()).masked_fill_(outside, kInfinity);
  result.radius = Larger(result.radius, radius);
  result.history.Merge({.reason = Reason::kUndefined, .has_steps = true, .is_coherent = true});
}

// A running variance weighs the squares that have overflowed, and some weights are zero. Eager's is
// NaN if a term has overflowed in a cast, which a backend may skip.
void ListNanForOverflow(const at::Tensor& real, Bound& variance) {
  const at::Tensor has_overflowed =
      (real.isinf() | (real.isnan() & variance.center.gt(LargestFinite(at::kFloat)))) &
      variance.center.isfinite();
  if (!has_overflowed.any().item<bool>()) return;
  for (const double other : {kInfinity, std::nan("")})
    variance.AddChoice(variance.center.masked_fill(has_overflowed, other));
}

// A derivative of zero makes NaN of an infinite gradient if it is a factor, and zero if it selects.
void ListZeroForInfiniteGradient(const Operation& call, Bound& result) {
  const at::Tensor& gradient = call.operands.front().real;
  if (!gradient.is_floating_point() || !gradient.isinf().any().item<bool>() ||
      gradient.isnan().any().item<bool>())
    return;
  Tensors values = CentersOf(call.OperandBounds());
  values.front() = values.front().new_ones(gradient.sizes());
  const at::Tensor is_idle = call.Evaluate(values).front().eq(0) & result.center.isnan();
  if (!is_idle.any().item<bool>()) return;
  result.AddChoice(result.center.masked_fill(is_idle, 0));
  result.history.Merge({.reason = Reason::kUndefined});
}

// A real factor may be made complex first, and its zero part then makes NaN of an infinity.
void ListNanForComplexInfinity(Bound& result) {
  if (!result.center.is_complex()) return;
  const at::Tensor is_infinite = result.center.isinf();
  if (!is_infinite.any().item<bool>()) return;
  result.AddChoice(
      result.center.masked_fill(is_infinite, c10::complex(std::nan(""), std::nan(""))));
  result.history.Merge({.reason = Reason::kUndefined});
}

}  // namespace

bool LeavesUninitialised(const Operation& call) {
  return call.name.starts_with("empty") || call.name.starts_with("new_empty");
}

void FillWithMark(const at::Tensor& fresh) {
  Overwrite(fresh, MarkOf(fresh).expand(fresh.sizes()));
}

Bound MarkUninitialised(const at::Tensor& fresh) {
  FillWithMark(fresh);
  Bound bound = Unbounded(fresh, Reason::kUndefined);
  bound.center = Exactly(fresh).center;
  return bound;
}

Bound WithUnseenWrites(Bound bound, const at::Tensor& real) {
  if (bound.history.reason != Reason::kUndefined || !bound.radius.defined() || !Rounds(real))
    return bound;
  const at::Tensor values = Exactly(real).center;
  const at::Tensor mark = MarkOf(real).to(values.scalar_type());
  const at::Tensor is_written =
      bound.center.eq(mark).logical_and(values.ne(mark)).logical_and(bound.radius.isinf());
  if (!is_written.any().item<bool>()) return bound;
  bound.center = at::where(is_written, values, bound.center);
  bound.radius = bound.radius.masked_fill(is_written, 0);
  return bound;
}

bool MayBeUndefined(const Operation& call) {
  return WritesByIndex(call) || CastsToInteger(call) || MayOverlap(call) ||
         MayLeaveSignOpen(call) || LengthsOfUnsortedRows(call).defined();
}

void OpenUndefined(const Operation& call, Bounds& results) {
  if (call.operands.empty()) return;
  if (WritesByIndex(call)) ListWriters(call, results.front());
  if (CastsToInteger(call)) OpenOutOfRange(call, results.front());
  if (call.name.ends_with("_loss_backward")) ListZeroForInfiniteGradient(call, results.front());
  OpenSigns(call, results.front());
  if (const at::Tensor lengths = LengthsOfUnsortedRows(call); lengths.defined()) {
    Bound& places = results.front();
    places.radius = Larger(places.radius, lengths.expand_as(places.center));
    places.history.Merge({.reason = Reason::kUndefined, .has_steps = true, .is_range = true});
  }
  if (MayOverlap(call)) CoverOverlap(call, results.front());
}

void ListDroppedNan(const at::Tensor& real, Bound& result) {
  if (!real.is_floating_point()) return;
  const at::Tensor is_dropped = result.center.isnan() & real.isfinite();
  if (!is_dropped.any().item<bool>()) return;
  result.AddChoice(at::where(is_dropped, real.to(result.center.scalar_type()), result.center));
  result.history.Merge({.reason = Reason::kUndefined});
}

void OpenNonFinite(const Operation& call, Bounds& results) {
  if (call.IsOneOf({"var", "var_mean"}) && !results.empty())
    ListNanForOverflow(call.results.front(), results.front());
  if (call.IsOneOf({"addcdiv", "addcmul"}) && !results.empty())
    ListNanForComplexInfinity(results.front());
  if (!HasSeveralFormulas(call) || std::ranges::none_of(call.operands, [](const Operand& operand) {
        return operand.real.isinf().any().template item<bool>();
      }))
    return;
  for (Bound& result : results) {
    if (!result.center.is_floating_point()) continue;
    const at::Tensor is_nan = result.center.isnan();
    const at::Tensor is_infinite = result.center.isinf();
    if (!is_nan.logical_or(is_infinite).any().item<bool>()) continue;
    result.choices.insert(result.choices.end(),
                          {result.center.masked_fill(is_infinite, std::nan("")),
                           result.center.masked_fill(is_nan, kInfinity),
                           result.center.masked_fill(is_nan, -kInfinity)});
    result.history.Merge({.reason = Reason::kUndefined});
  }
}

}  // namespace branchsmith::oracles
