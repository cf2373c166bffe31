// A branch that returns. From inside a loop or a `with` block, the resume function has to unwind
// what the frame had open.
#include <algorithm>

#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteEarlyReturn(Builder& b) {
  if (!b.HasRoom(/*blocks=*/1, /*branches=*/1)) return false;
  OpenDrawnIf(b);
  b.Statements({0, 1});
  b.ReturnEarly();
  b.Close();
  return true;
}

bool HasEarlyReturn(const Program& program) {
  return std::ranges::any_of(program.functions, [](const Function& function) {
    return std::ranges::count_if(function.code, &Instruction::Is<Return>) > 1;
  });
}

}  // namespace

Construct EarlyReturn() {
  return {.name = "early_return", .statement = WriteEarlyReturn, .is_in = HasEarlyReturn};
}

}  // namespace branchsmith::generators::constructs
