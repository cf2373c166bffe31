#include "oracles/tensors/products.h"

#include <algorithm>
#include <initializer_list>

namespace branchsmith::oracles {
namespace {

bool HasAnyOf(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

}  // namespace

std::string_view ProductFamilyOf(std::string_view operator_name) {
  if (HasAnyOf(operator_name, {"convolution", "conv1d", "conv2d", "conv3d", "conv_"}))
    return "conv";
  if (HasAnyOf(operator_name, {"rnn", "lstm", "gru"})) return "rnn";
  // Under inference mode, composite operators such as `linear` arrive whole.
  const bool multiplies_matrices =
      operator_name.ends_with("mm") || operator_name.ends_with("mm_") ||
      operator_name == "linear" || operator_name == "bilinear" ||
      HasAnyOf(operator_name,
               {"addmm", "matmul", "einsum", "tensordot", "attention", "_encoder", "multi_dot",
                "matrix_power", "matrix_exp", "affine_grid", "euclidean_dist"}) ||
      operator_name == "_trilinear";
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
