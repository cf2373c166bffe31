// An operation on a parameter or buffer. Capture lifts it to an input of the graph, and a parameter
// makes everything after it require gradients.
#include <algorithm>

#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteModuleState(Builder& b) {
  if (!b.InModule()) return false;
  const Operator& op = *DrawOperator(b, [](const Operator& each) {
    return each.Takes(Slot::kMatrix) || (IsPlain(each) && each.Takes(Slot::kOperand));
  });
  if (op.Takes(Slot::kMatrix)) {
    ApplyDrawn(b, op);
    return true;
  }
  const int columns = b.full_type().shape.back();
  const Variable attribute = b.AddAttribute(columns == kRows ? Shape{} : Shape{columns});
  const Variable subject = b.PickFull();
  b.Compute({&op, DrawSpelling(b, op)}, {subject, attribute});
  return true;
}

bool HasModuleState(const Program& program) {
  return std::ranges::any_of(program.functions,
                             [](const Function& each) { return !each.attributes.empty(); });
}

}  // namespace

Construct ModuleState() {
  return {.name = "module_state", .statement = WriteModuleState, .is_in = HasModuleState};
}

}  // namespace branchsmith::generators::constructs
