// A call of another module: a child of the calling module, or a global for a function. A break in
// it has torch's own `__call__` frames between it and the caller.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteSubmodule(Builder& b) {
  if (!b.HasRoom(/*blocks=*/1, /*branches=*/0)) return false;
  b.InvokeNew(/*is_module=*/true);
  return true;
}

bool HasSubmodule(const Program& program) {
  return Contains<Invoke>(
      program, [&](const Invoke& invoke) { return program.functions[invoke.function].is_module; });
}

}  // namespace

Construct Submodule() {
  return {.name = "submodule", .statement = WriteSubmodule, .is_in = HasSubmodule};
}

}  // namespace branchsmith::generators::constructs
