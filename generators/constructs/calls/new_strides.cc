// The same values in another layout.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewStrides(Builder& b, Call& call) {
  if (b.rng().Percent(50) && TakeOffer(b, call)) return true;
  const std::optional<Id> id = TensorArgument(b);
  if (!id) return false;
  const std::optional<Code> restrided = WithOtherStrides(b.rng(), Read(*id), b[*id].type.shape);
  if (restrided) call.changes = {Bind(*id) + " = " + *restrided};
  return restrided.has_value();
}

const Registration kNewStridesConstruct({.weight = 8, .next_call = ChangeNewStrides});

}  // namespace
}  // namespace branchsmith::generators
