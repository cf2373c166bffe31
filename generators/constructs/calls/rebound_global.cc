// A global, or an attribute of the entry point, is bound to a new object.
#include <fmt/format.h>

#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

bool ChangeReboundGlobal(Builder& b, Call& call) {
  const std::optional<Id> id = b.Find([](const Variable& each) {
    const bool is_number = each.type.kind == "int" || each.type.kind == "float";
    return IsChangeable(each) && each.home != Home::kArgument &&
           (is_number || (each.type.IsFloatTensor() && !Has(each.initial, "nn.")));
  });
  if (!id) return false;
  call.changes = {
      fmt::format("@{0} = ${0}{1} + 1", *id, b[*id].type.IsTensor() ? ".detach()" : "")};
  return true;
}

const Registration kReboundGlobalConstruct(
    {.name = "rebound_global", .family = "calls", .weight = 8, .next_call = ChangeReboundGlobal});

}  // namespace
}  // namespace branchsmith::generators
