// Two arguments become one object, or views of one storage.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeAliasing(Builder& b, Call& call) {
  if (b.rng().Percent(50) && TakeOffer(b, call)) return true;
  const std::optional<Id> first = TensorArgument(b);
  if (!first) return false;
  const std::optional<Id> second = b.Find([&](const Variable& each) {
    return each.is_renewed && each.type == b[*first].type && &each != &b[*first];
  });
  if (!second) return false;
  call.changes = {
      Snippet(b).With("x", *first).With("y", *second).Expand("@y = $x`;;.view_as($x);.detach()`")};
  return true;
}

const Registration kAliasingConstruct({.weight = 10, .next_call = ChangeAliasing});

}  // namespace
}  // namespace branchsmith::generators
