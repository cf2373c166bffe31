// A comparison that feeds `where` or `masked_fill`: a choice that depends on data and yet must stay
// inside the graph.
#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool TakesMask(const Operator& op) { return op.Takes(Slot::kMask); }

bool WriteMaskedSelect(Builder& b) {
  ApplyDrawn(b, *DrawOperator(b, TakesMask));
  return true;
}

bool HasMaskedSelect(const Program& program) {
  return Contains<Apply>(program, [](const Apply& apply) { return TakesMask(*apply.op); });
}

}  // namespace

Construct MaskedSelect() {
  return {.name = "masked_select", .statement = WriteMaskedSelect, .is_in = HasMaskedSelect};
}

}  // namespace branchsmith::generators::constructs
