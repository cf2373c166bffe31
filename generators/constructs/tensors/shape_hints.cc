// Hints on which sizes to make symbolic, and which tensors keep their address.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool FinishShapeHints(Builder& b) {
  const std::optional<Id> id = TensorArgument(b);
  if (!id || b[*id].type.shape.empty()) return false;
  b.program().calls[0].changes.push_back(Snippet(b).With("x", *id).Expand(
      "torch._dynamo.`maybe_mark_dynamic($x, 0);maybe_mark_dynamic($x, $x.dim() - "
      "1);mark_static($x);mark_static_address($x, guard=True)`"));
  return true;
}

const Registration kShapeHintsConstruct({.weight = 5, .finish = FinishShapeHints});

}  // namespace
}  // namespace branchsmith::generators
