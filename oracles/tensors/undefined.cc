#include "oracles/tensors/undefined.h"

#include <ATen/core/List.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/searchsorted.h>
#include <ATen/ops/where.h>

#include <cmath>
#include <limits>
#include <optional>

#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

at::Tensor Everywhere(const at::Tensor& like) {
  return like.new_ones({}, like.options().dtype(at::kBool)).expand(like.sizes());
}

at::Tensor Counters(const at::Tensor& like, at::IntArrayRef sizes, int start) {
  return like.new_full(sizes, start, like.options().dtype(at::kInt));
}

// How often each element of the destination is written, for the operators that write by index.
at::Tensor WriteCounts(const OperatorCall& call) {
  const at::Tensor& self = call.inputs.front();
  if (call.name.find("index_put") != std::string_view::npos) {
    c10::List<std::optional<at::Tensor>> indices;
    for (std::size_t i = 1; i + 1 < call.inputs.size(); ++i) indices.push_back(call.inputs[i]);
    return Counters(self, self.sizes(), 0).index_put_(indices, Counters(self, {}, 1), true);
  }
  if (call.inputs.size() < 3) return {};
  const at::Tensor& index = call.inputs[1];
  if (call.name == "scatter" || call.name == "scatter_") {
    return Counters(self, self.sizes(), 0)
        .scatter_add_(call.dim, index, Counters(self, index.sizes(), 1));
  }
  if (call.name == "index_copy" || call.name == "index_copy_") {
    return Counters(self, self.sizes(), 0)
        .index_add_(call.dim, index, Counters(self, call.inputs[2].sizes(), 1));
  }
  if (call.name == "put" || call.name == "put_") {
    return Counters(self, self.sizes(), 0).put_(index, Counters(self, index.sizes(), 1), true);
  }
  return {};
}

// Where in its storage each element lies.
at::Tensor Addresses(const at::Tensor& tensor) {
  const auto length = StorageLength(tensor);
  return at::arange(length, tensor.options().dtype(at::kLong))
      .as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

// The written elements that share memory with each other, or with another element of an input.
at::Tensor OverlappingWrites(const OperatorCall& call, const at::Tensor& target) {
  if (call.name == "fill_" || call.name == "zero_" || target.numel() == 0) return {};
  std::vector<at::Tensor> aliases;
  for (const at::Tensor& input : call.inputs) {
    if (input.defined() && IsPlain(input) && input.is_alias_of(target) &&
        input.itemsize() == target.itemsize() && !input.is_set_to(target)) {
      aliases.push_back(input);
    }
  }
  if (aliases.empty() && target.is_non_overlapping_and_dense()) return {};
  const at::Tensor written = Addresses(target).contiguous();
  const auto length = StorageLength(target);
  const at::Tensor writes = written.reshape({-1}).bincount({}, length);
  for (const at::Tensor& alias : aliases) {
    const at::Tensor read = Addresses(alias);
    if (read.sizes() == written.sizes() && read.equal(written)) continue;
    if (writes.take(read).any().item<bool>()) return Everywhere(target);
  }
  return writes.take(written).gt(1);
}

// The indices of chosen values that occur more than once along the dimension.
at::Tensor TiedIndices(const OperatorCall& call, const at::Tensor& chosen) {
  const at::Tensor& input = call.inputs.front();
  if (input.dim() == 0 || input.numel() == 0) return {};
  const auto [sorted, order] = input.sort(call.dim);
  const std::int64_t length = input.size(call.dim);
  const at::Tensor same_as_next =
      sorted.narrow(call.dim, 1, length - 1).eq(sorted.narrow(call.dim, 0, length - 1));
  const at::Tensor tied = same_as_next.new_zeros(input.sizes());
  tied.narrow(call.dim, 1, length - 1).logical_or_(same_as_next);
  tied.narrow(call.dim, 0, length - 1).logical_or_(same_as_next);
  const at::Tensor index = chosen.dim() == input.dim() ? chosen : chosen.unsqueeze(call.dim);
  return tied.scatter(call.dim, order, tied).gather(call.dim, index).reshape(chosen.sizes());
}

bool BreaksTies(const OperatorCall& call) {
  return call.name == "topk" || call.name == "kthvalue" || call.name == "median" ||
         call.name == "mode" || (call.name == "sort" && !call.stable);
}

// For each chosen index, the first or the last one along the dimension that has the same value.
at::Tensor EndOfTie(const OperatorCall& call, const at::Tensor& chosen, bool last) {
  const at::Tensor& input = call.inputs.front();
  const at::Tensor rows = input.movedim(call.dim, -1).to(at::kDouble).contiguous();
  const at::Tensor index =
      (chosen.dim() == input.dim() ? chosen : chosen.unsqueeze(call.dim)).movedim(call.dim, -1);
  const auto [sorted, order] = rows.sort(/*stable=*/true, -1, /*descending=*/false);
  const at::Tensor place = at::searchsorted(sorted, rows.gather(-1, index), false, last);
  const at::Tensor end = order.gather(-1, place.sub(last ? 1 : 0).clamp(0, rows.size(-1) - 1));
  return end.movedim(-1, call.dim).reshape(chosen.sizes());
}

at::Tensor OutOfRange(const at::Tensor& source, const at::Tensor& result) {
  const bool to_integer = at::isIntegralType(result.scalar_type(), /*includeBool=*/false);
  if (!to_integer || !source.is_floating_point()) return {};
  const bool is_signed = at::isSignedType(result.scalar_type());
  const double limit =
      std::ldexp(1.0, static_cast<int>(result.itemsize() * 8) - (is_signed ? 1 : 0));
  const at::Tensor wide = source.to(at::kDouble);
  return wide.lt(limit).logical_and(wide.gt(is_signed ? -limit - 1 : -1)).logical_not();
}

}  // namespace

std::vector<at::Tensor> UndefinedElements(const OperatorCall& call,
                                          const std::vector<at::Tensor>& results) {
  std::vector<at::Tensor> masks(results.size());
  if (results.empty()) return masks;
  const std::string_view name = call.name;
  if (name.starts_with("empty") || name.starts_with("new_empty")) {
    masks[0] = Everywhere(results[0]);
  } else if (call.inputs.empty()) {
    return masks;
  } else if (BreaksTies(call)) {
    if (results.size() == 2) masks[1] = TiedIndices(call, results[1]);
  } else if (name == "_to_copy" || name == "copy_") {
    masks[0] = OutOfRange(call.inputs.back(), results[0]);
  } else if (name == "sum" || name == "cumsum" || name == "prod") {
    const at::Tensor cast = OutOfRange(call.inputs.front(), results[0]);
    if (cast.defined() && cast.any().item<bool>()) masks[0] = Everywhere(results[0]);
  } else if (!call.combines) {
    if (const at::Tensor counts = WriteCounts(call); counts.defined()) masks[0] = counts.gt(1);
  }
  if (call.written.size() == 1 && !masks[0].defined()) {
    masks[0] = OverlappingWrites(call, call.written[0]);
  }
  for (at::Tensor& mask : masks) {
    if (mask.defined() && !mask.any().item<bool>()) mask = at::Tensor();
  }
  return masks;
}

void Scramble(const OperatorCall& call, const at::Tensor& values, const at::Tensor& mask,
              int variant) {
  at::Tensor other;
  if (BreaksTies(call) && values.scalar_type() == at::kLong) {
    other = EndOfTie(call, values, variant == 1);
  } else if (values.is_floating_point() || values.is_complex()) {
    other = values.new_full({}, variant == 0 ? std::numeric_limits<double>::quiet_NaN() : 1e30);
  } else {
    other = values.new_full({}, variant);
  }
  Overwrite(values, at::where(mask, other, values));
}

}  // namespace branchsmith::oracles
