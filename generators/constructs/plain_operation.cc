// One operator from the table. Its spellings take different routes through capture and reach a mode
// as different functions. It fits anywhere, so a statement can always be written.
#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WritePlainOperation(Builder& b) {
  ApplyDrawn(b, *DrawOperator(b, IsPlain));
  return true;
}

bool HasPlainOperation(const Program& program) {
  return Contains<Apply>(
      program, [](const Apply& apply) { return IsPlain(*apply.op) && !IsInPlace(apply.spelling); });
}

}  // namespace

Construct PlainOperation() {
  return {.name = "plain_operation", .statement = WritePlainOperation, .is_in = HasPlainOperation};
}

}  // namespace branchsmith::generators::constructs
