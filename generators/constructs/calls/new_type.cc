// A number becomes an equal one of another type, or a tensor a Parameter.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewType(Builder& b, Call& call) {
  const std::optional<Id> id = b.Find([](const Variable& each) {
    return IsChangeable(each) &&
           (each.type.IsNumber() || (each.type.IsFloatTensor() && each.is_renewed));
  });
  if (!id || b.rng().Percent(20)) return TakeOffer(b, call);
  const char* const change = b[*id].type.IsTensor()
                                 ? "@it = nn.Parameter($it.detach(), requires_grad=False)"
                                 : "@it = `float;int;bool;torch.tensor`($it)";
  call.changes = {Snippet(b).With("it", *id).Expand(change)};
  return true;
}

const Registration kNewTypeConstruct({.weight = 6, .next_call = ChangeNewType});

}  // namespace
}  // namespace branchsmith::generators
