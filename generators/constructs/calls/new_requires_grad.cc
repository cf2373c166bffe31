// An argument starts or stops requiring a gradient, as a leaf or not.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewRequiresGrad(Builder& b, Call& call) {
  const std::optional<Id> id = TensorArgument(b);
  if (!id || !b[*id].type.IsFloatTensor()) return false;
  call.changes = {Snippet(b).With("it", *id).Expand(
      "@it = `$it.detach().requires_grad_(not "
      "$it.requires_grad);$it.detach().requires_grad_().clone()`")};
  return true;
}

const Registration kNewRequiresGradConstruct({.weight = 6, .next_call = ChangeNewRequiresGrad});

}  // namespace
}  // namespace branchsmith::generators
