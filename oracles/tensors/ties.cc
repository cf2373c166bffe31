#include "oracles/tensors/ties.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/maximum.h>
#include <ATen/ops/minimum.h>
#include <ATen/ops/searchsorted.h>
#include <ATen/ops/where.h>

#include <algorithm>

namespace branchsmith::oracles {
namespace {

// In a sorted row, the rivals of an element are a run around it. Choice `k` is the k-th after it in
// that run, going round, so that tied elements take each other's places.
void ListRivals(const Operation& call, const Bound& input, const at::Tensor& chosen,
                Bound& result) {
  const bool is_flat = !call.Has("dim") && call.name.starts_with("arg");
  const auto dim = static_cast<std::int64_t>(call.Number("dim", -1));
  const auto as_rows = [&](const at::Tensor& tensor) {
    return (is_flat ? tensor.reshape({-1}) : tensor.movedim(dim, -1)).contiguous();
  };
  const auto [sorted, order] =
      as_rows(input.center).to(at::kDouble).nan_to_num(1e305, 1e300, -1e300).sort(true, -1, false);
  const at::Tensor radius = input.radius.defined() ? as_rows(input.radius).gather(-1, order)
                                                   : sorted.new_zeros(sorted.sizes());
  const bool keeps_dim = is_flat || chosen.dim() == input.center.dim();
  const at::Tensor index = as_rows(keeps_dim ? chosen : chosen.unsqueeze(dim));
  const at::Tensor place = order.argsort(std::int64_t{-1}).gather(-1, index);
  const at::Tensor highs = sorted + radius;
  const at::Tensor lows = sorted - radius;
  const bool is_open = LeavesTiesOpen(call);
  const at::Tensor first = at::minimum(
      place,
      at::searchsorted(std::get<0>(highs.cummax(-1)), lows.gather(-1, place), false, !is_open));
  const at::Tensor lowest_after = std::get<0>(lows.flip(-1).cummin(-1)).flip(-1);
  const at::Tensor end = at::maximum(
      place + 1, at::searchsorted(lowest_after, highs.gather(-1, place), false, is_open));
  const at::Tensor rivals = end - first;
  const auto as_result = [&](const at::Tensor& rows) {
    return (is_flat ? rows : rows.movedim(-1, dim)).reshape(chosen.sizes());
  };
  const auto most = rivals.max().item<std::int64_t>();
  const std::int64_t listed = std::min(most, MostChoices(chosen.numel()));
  for (std::int64_t k = 0; k < listed && most > 1; ++k)
    result.choices.push_back(
        as_result(order.gather(-1, first + (place - first + k).remainder(rivals))));
  if (most > listed) result.radius = as_result(rivals.gt(listed).to(at::kDouble) * sorted.size(-1));
}

// Raising every fourth row and column, and lowering the rest, lets each element of a window win
// once.
void ListPoolRivals(const Operation& call, const Bound& input, Bound& result) {
  const int dims = call.name.find("3d") != std::string::npos ? 3 : 2;
  const int period = dims == 3 ? 3 : 4;
  at::Tensor phases = input.radius.new_zeros({});
  int patterns = 1;
  for (int dim = -dims; dim < 0; ++dim) {
    phases = (phases.unsqueeze(-1) * period) +
             at::arange(input.center.size(dim), input.radius.options()).remainder(period);
    patterns *= period;
  }
  for (int pattern = 0; pattern < patterns; ++pattern) {
    const at::Tensor directions = phases.eq(pattern).mul(2).sub(1).expand(input.center.sizes());
    const at::Tensor indices = call.Evaluate({Shifted(input, directions)}).at(1);
    if (!indices.equal(result.center)) result.choices.push_back(indices);
  }
  if (!result.choices.empty()) result.choices.push_back(result.center);
}

bool PoolsNans(const Operation& call) {
  return call.name.find("max_pool") != std::string::npos && call.results.size() > 1 &&
         call.operands.front().real.isnan().any().item<bool>();
}

// Each element that may be NaN becomes the largest value, a little above or below the others.
Bound WithNansTied(const Bound& input, const at::Tensor& real) {
  const at::Tensor radius = input.radius.defined() ? input.radius : input.center.new_zeros({});
  const at::Tensor may_be_nan = input.center.isnan() | real.isnan() | radius.isinf();
  return {input.center.nan_to_num(0, 1e300, -1e300).masked_fill(may_be_nan, 1e305),
          at::where(may_be_nan, 1e303, radius)};
}

// Rounding can part equal values and join others, so any value of a row with such a pair may be its
// commonest.
void OpenMode(const Operation& call, const Bound& input, Bounds& results) {
  const auto dim = static_cast<std::int64_t>(call.Number("dim", -1));
  const at::Tensor chosen = results[0].center;
  const at::Tensor gaps =
      Gaps(input.center, (chosen.dim() == input.center.dim() ? chosen : chosen.unsqueeze(dim))
                             .expand(input.center.sizes()));
  const auto [sorted, order] = input.center.to(at::kDouble).sort(dim);
  const at::Tensor radii = input.radius.gather(dim, order);
  const at::Tensor of_pairs = radii.slice(dim, 1) + radii.slice(dim, 0, -1);
  const at::Tensor may_tie =
      Gaps(sorted.slice(dim, 1), sorted.slice(dim, 0, -1)).le(of_pairs) & of_pairs.gt(0);
  const at::Tensor is_open = may_tie.any(dim).reshape(chosen.sizes());
  const at::Tensor reach = (gaps + input.radius).amax(dim).reshape(chosen.sizes());
  results[0].radius = Larger(results[0].radius, reach.masked_fill(is_open.logical_not(), 0));
  results[1].radius = Larger(results[1].radius, is_open.to(at::kDouble) * input.center.size(dim));
  for (Bound& result : results) result.history.Merge({.has_steps = true, .is_range = true});
}

}  // namespace

bool LeavesTiesOpen(const Operation& call) {
  return PoolsNans(call) || call.IsOneOf({"topk", "kthvalue", "median", "nanmedian", "mode"}) ||
         (call.name == "sort" && call.Number("stable", 0) == 0);
}

void OpenTies(const Operation& call, const Bound& input, Bounds& results) {
  const std::size_t at = call.name.starts_with("arg") ? 0 : 1;
  if (at >= results.size() || call.name == "aminmax" || input.center.dim() == 0 ||
      call.results[at].numel() == 0 || !(input.IsOpen() || LeavesTiesOpen(call))) {
    return;
  }
  const at::Tensor exact = results[at].center;
  Bound& result = results[at] = {.center = call.results[at], .history = input.history};
  if (call.name.find("pool") != std::string::npos) {
    const at::Tensor& real = call.operands.front().real;
    ListPoolRivals(call, PoolsNans(call) ? WithNansTied(input, real) : input, result);
  } else {
    ListRivals(call, input, call.results[at], result);
  }
  // Eager's values may have overflowed into a tie that wider ones do not have.
  if (input.IsOpen() && !exact.equal(result.center)) {
    if (result.choices.empty()) result.choices = {result.center};
    result.choices.push_back(exact);
  }
  result.history.Merge(
      {.reason = input.IsOpen() ? Reason::kRounding : Reason::kUndefined, .has_steps = true});
  if (call.name == "mode" && input.radius.defined()) OpenMode(call, input, results);
  if (call.IsOneOf({"topk", "sort"}))
    result.history.distinct_along = static_cast<std::int64_t>(call.Number("dim", -1));
}

}  // namespace branchsmith::oracles
