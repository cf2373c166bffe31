// Where torch's documentation leaves an operator's result open, and what else it might have been.
#pragma once

#include <ATen/core/Tensor.h>

#include <string_view>
#include <vector>

namespace branchsmith::oracles {

// One call of an ATen operator, as far as these rules need it.
struct OperatorCall {
  std::string_view name;  // without namespace or overload
  // Tensor arguments in order, lists flattened. An absent index is an undefined tensor.
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> written;
  std::int64_t dim = -1;
  bool combines = false;  // accumulate=True or reduce=...
  bool stable = false;
};

// A mask per result (or written argument) of the elements whose value is not defined; an undefined
// tensor where all are. Covers uninitialised memory, duplicate indices in a write, writes to
// overlapping memory, the order of ties in a sort, and casts of floats that no integer can hold.
std::vector<at::Tensor> UndefinedElements(const OperatorCall& call,
                                          const std::vector<at::Tensor>& results);

// Replaces the masked elements. The two variants lie far apart, so that whatever is computed from
// them changes in at least one, and integers stay valid as indices. The index of a tie becomes that
// of its first or its last member.
void Scramble(const OperatorCall& call, const at::Tensor& values, const at::Tensor& mask,
              int variant);

}  // namespace branchsmith::oracles
