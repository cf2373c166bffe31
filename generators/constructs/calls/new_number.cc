// A Python number, flag or string gets another value, as an argument or inside one.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewNumber(Builder& b, Call& call) {
  const std::optional<Id> id = b.Find(
      [](const Variable& each) { return each.home == Home::kArgument && each.type.IsScalar(); });
  if (!id || b.rng().Percent(30)) return TakeOffer(b, call);
  const std::string kind = b[*id].type.kind;
  call.changes = {Bind(*id) + " = " +
                  (kind == "bool" ? "not " + Read(*id) : Literal(b.rng(), kind))};
  if (kind != "bool" && b.rng().Percent(50)) {
    // A second value makes Dynamo recompile with a symbol, and a third one reuses that code.
    b.program().calls.push_back(call);
    call.changes = {Bind(*id) + " = " + Literal(b.rng(), kind)};
  }
  return true;
}

const Registration kNewNumberConstruct({.weight = 10,
                                        .traits = kIsPredictable,
                                        .next_call = ChangeNewNumber});

}  // namespace
}  // namespace branchsmith::generators
