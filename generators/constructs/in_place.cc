// `x.add_(y)` or `x += y`, perhaps on the caller's tensor. The write has to happen once, and to
// show through every name of that tensor on both sides of a graph break.
#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteInPlace(Builder& b) {
  const Operator& op =
      *DrawOperator(b, [](const Operator& each) { return each.Has(Spelling::kInPlaceMethod); });
  const bool is_infix =
      op.Has(Spelling::kInPlaceInfix) && b.rng().Percent(b.policy().infix_percent);
  b.Compute({&op, is_infix ? Spelling::kInPlaceInfix : Spelling::kInPlaceMethod},
            DrawOperands(b, op));
  return true;
}

bool HasInPlace(const Program& program) {
  return Contains<Apply>(program, [](const Apply& apply) { return IsInPlace(apply.spelling); });
}

}  // namespace

Construct InPlace() { return {.name = "in_place", .statement = WriteInPlace, .is_in = HasInPlace}; }

}  // namespace branchsmith::generators::constructs
