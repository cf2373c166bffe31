#include "oracles/tensors/operation.h"

#include <algorithm>

#include "oracles/tensors/doubles.h"

namespace branchsmith::oracles {
namespace {

using Names = std::initializer_list<std::string_view>;

bool HasAnyOf(std::string_view name, Names parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

// clang-format off
bool Moves(const Operation& call) {
  return call.IsOneOf({
      "clone", "copy", "_to_copy", "cat", "stack", "repeat", "flip", "roll", "rot90", "tril", "triu",
      "where", "masked_fill", "masked_scatter", "masked_select", "fill", "index", "_unsafe_index",
      "index_select", "index_fill", "index_copy", "index_put", "_index_put_impl",
      "_unsafe_index_put", "gather", "take", "put", "scatter", "embedding", "diag_embed", "im2col",
      "select_backward", "slice_backward", "diagonal_backward", "pixel_shuffle", "pixel_unshuffle",
      "channel_shuffle", "select_scatter", "slice_scatter", "diagonal_scatter", "as_strided_scatter",
      "constant_pad_nd", "neg", "unsafe_split", "unsafe_split_with_sizes"}) ||
      call.name.ends_with("_copy") ||
      (HasAnyOf(call.name, {"ion_pad"}) && !call.name.ends_with("_backward"));
}

bool Selects(const Operation& call) {
  return call.IsOneOf({
      "max", "min", "amax", "amin", "aminmax", "argmax", "argmin", "cummax", "cummin", "sort", "topk",
      "kthvalue", "median", "nanmedian", "mode", "any", "all"}) ||
      (HasAnyOf(call.name, {"max_pool"}) && !call.name.ends_with("_backward"));
}

bool Sums(const Operation& call) {
  const bool accumulates = call.Number("accumulate", 0) != 0;
  return accumulates ||
      call.IsOneOf({"sum", "nansum", "mean", "cumsum", "trace", "index_add", "scatter_add", "col2im",
                    "embedding_dense_backward", "unfold_backward"}) ||
      (HasAnyOf(call.name, {"ion_pad", "max_pool"}) && call.name.ends_with("_backward"));
}
// clang-format on

}  // namespace

bool Operand::IsIndex() const {
  const Names names = {"index", "indices", "target", "offsets", "repeats", "mask", "condition"};
  return !Rounds(real) && std::ranges::count(names, name) > 0;
}

OperatorKind Operation::Kind() const {
  if (operands.empty() || name.ends_with("_like") || name.starts_with("new_") ||
      (IsOneOf({"zero", "fill"}) && operands.size() == 1)) {
    return OperatorKind::kFactory;
  }
  const bool is_complex =
      std::ranges::any_of(operands, [](const Operand& each) { return each.real.is_complex(); }) ||
      std::ranges::any_of(results, &at::Tensor::is_complex);
  if (Sums(*this)) return is_complex ? OperatorKind::kOther : OperatorKind::kSum;
  if (Moves(*this)) return Has("reduce") ? OperatorKind::kOther : OperatorKind::kMovement;
  // The terms of `mvlgamma` may cancel, which its decomposition shows.
  if (is_complex || name == "mvlgamma") return OperatorKind::kOther;
  // torch does not give every pointwise operator its tag.
  if (is_pointwise || IsOneOf({"floor_divide", "rsub", "gelu", "gelu_backward", "hardswish",
                               "hardswish_backward", "hardsigmoid_backward", "hardtanh_backward",
                               "leaky_relu", "leaky_relu_backward", "softplus_backward"})) {
    return OperatorKind::kPointwise;
  }
  if (Selects(*this)) return OperatorKind::kSelection;
  if (HasAnyOf(name, {"avg_pool", "upsample_nearest", "linear1d", "linear2d", "linear3d"}))
    return OperatorKind::kAverage;
  if (IsOneOf({"mm", "bmm", "mv", "dot", "vdot", "addmm", "baddbmm", "addbmm", "addmv", "addr",
               "convolution", "_convolution", "convolution_backward"})) {
    return OperatorKind::kProduct;
  }
  if (IsOneOf({"_softmax", "_safe_softmax", "_log_softmax", "softmax", "log_softmax"}))
    return OperatorKind::kSoftmax;
  if (IsOneOf({"bucketize", "searchsorted", "histc", "nonzero", "count_nonzero", "isin"}) ||
      HasAnyOf(name, {"unique"})) {
    return OperatorKind::kCount;
  }
  return OperatorKind::kOther;
}

bool Operation::IsOneOf(Names names) const { return std::ranges::count(names, name) > 0; }

double Operation::Number(const std::string& argument, double otherwise) const {
  const auto found = numbers.find(argument);
  return found == numbers.end() || found->second.empty() ? otherwise : found->second.front();
}

bool Operation::RoundsOnTheWay() const {
  return has_narrow_steps && EpsilonOf(DtypeOf(results.front())) > EpsilonOf(at::kFloat);
}

at::ScalarType Operation::DtypeOf(const at::Tensor& real) const {
  const bool is_finer = Rounds(real) && EpsilonOf(real.scalar_type()) < EpsilonOf(precision);
  return is_finer ? precision : real.scalar_type();
}

Bounds Operation::OperandBounds() const {
  Bounds bounds;
  for (const Operand& operand : operands) bounds.push_back(operand.bound);
  return bounds;
}

Tensors Operation::Evaluate(const Tensors& values, int power) const {
  Tensors others = run(values, power);
  others.resize(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!others[i].defined() || others[i].sizes() != results[i].sizes()) {
      if (i == 0) throw Unfollowable(name + " gives another shape");
      // The size of a workspace follows the dtype.
      others[i] = results[i];
    }
    if (Rounds(results[i])) others[i] = others[i].to(Widened(results[i].scalar_type()));
  }
  // It has put the largest float64 in the place of an infinity.
  if (name == "nan_to_num" && results.front().is_floating_point()) {
    const auto largest = results.front().new_full({}, kInfinity).nan_to_num().item<double>();
    others.front() = others.front().clamp(-largest, largest);
  }
  return others;
}

Tensors CentersOf(const Bounds& bounds) {
  Tensors centers;
  for (const Bound& bound : bounds) centers.push_back(bound.center);
  return centers;
}

std::string_view ProductFamilyOf(std::string_view operator_name) {
  if (HasAnyOf(operator_name, {"convolution", "conv_"})) return "conv";
  if (HasAnyOf(operator_name, {"rnn", "lstm", "gru"})) return "rnn";
  const bool multiplies_matrices =
      operator_name.ends_with("mm") || operator_name == "_trilinear" ||
      HasAnyOf(operator_name,
               {"addmm", "attention", "_encoder", "matrix_exp", "affine_grid", "euclidean_dist"});
  return multiplies_matrices ? "matmul" : "";
}

bool IsFactor(std::string_view operator_name, std::string_view argument) {
  const bool is_addend = argument == "self" && HasAnyOf(operator_name, {"add"});
  return !is_addend && argument != "out" && !HasAnyOf(argument, {"bias", "mask", "logsumexp"});
}

int MantissaBitsOf(std::string_view precision) {
  return precision == "tf32" ? 10 : precision == "bf16" ? 7 : 0;
}

}  // namespace branchsmith::oracles
