// A call of another function. Dynamo inlines it unless it holds a branch; then the caller breaks
// too and the callee becomes a frame of its own.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteCallee(Builder& b) {
  if (!b.HasRoom(/*blocks=*/1, /*branches=*/0)) return false;
  b.InvokeNew(/*is_module=*/false);
  return true;
}

bool HasCallee(const Program& program) {
  return Contains<Invoke>(
      program, [&](const Invoke& invoke) { return !program.functions[invoke.function].is_module; });
}

}  // namespace

Construct Callee() { return {.name = "callee", .statement = WriteCallee, .is_in = HasCallee}; }

}  // namespace branchsmith::generators::constructs
