// A global, or an attribute of the entry point, is bound to a new object.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeReboundGlobal(Builder& b, Call& call) {
  const std::optional<Id> id = b.Find([](const Variable& each) {
    return IsChangeable(each) && each.home != Home::kArgument &&
           (each.type.IsNumber() || (each.type.IsFloatTensor() && !Has(each.initial, "nn.")));
  });
  if (!id) return false;
  call.changes = {
      fmt::format("@{0} = ${0}{1} + 1", *id, b[*id].type.IsTensor() ? ".detach()" : "")};
  return true;
}

const Registration kReboundGlobalConstruct({.weight = 8, .next_call = ChangeReboundGlobal});

}  // namespace
}  // namespace branchsmith::generators
