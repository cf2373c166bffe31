// Inputs that require a gradient, and a backward pass after every call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool IsWrittenTo(const Program& program, Id id) {
  return std::ranges::any_of(Flatten(program.statements), [&](const Statement* each) {
    const std::vector<Mention> mentions = Mentions(each->text);
    return HasTrait(each->construct, kWrites) &&
           std::ranges::count(mentions, id, &Mention::variable) > 0;
  });
}

bool FinishBackward(Builder& b) {
  Program& program = b.program();
  bool has_leaf = false;
  for (Variable& each : program.variables) {
    has_leaf = has_leaf || Has(each.initial, "nn.");
    if (!each.type.IsFloatTensor() || !Has(each.initial, "$DATA") || Has(each.initial, "nn."))
      continue;
    // A leaf cannot be written to.
    if (IsWrittenTo(program, &each - program.variables.data()) || b.rng().Percent(15)) continue;
    each.initial += ".requires_grad_()";
    has_leaf = true;
  }
  program.has_backward = has_leaf;
  return has_leaf;
}

const Registration kBackwardConstruct({.weight = 18, .finish = FinishBackward});

}  // namespace
}  // namespace branchsmith::generators
