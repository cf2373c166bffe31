// A float is 0.0 and then -0.0, which compare equal.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeSignOfZero(Builder& b, Call& call) {
  const std::optional<Id> id =
      b.Find([](const Variable& each) { return each.type.kind == "float" && IsChangeable(each); });
  if (!id) return false;
  call.changes = {Bind(*id) + " = 0.0"};
  b.program().calls.push_back(call);
  call.changes = {Bind(*id) + " = -0.0"};
  return true;
}

const Registration kSignOfZeroConstruct({.weight = 6, .next_call = ChangeSignOfZero});

}  // namespace
}  // namespace branchsmith::generators
