// `if` on a tensor's value, with or without `else`. Dynamo ends the graph there and compiles the
// rest of the frame as one resume function for each side.
#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteBranch(Builder& b) {
  if (!b.HasRoom(/*blocks=*/1, /*branches=*/1)) return false;
  WriteDrawnIf(b);
  return true;
}

bool HasBranch(const Program& program) { return Contains<BeginIf>(program); }

}  // namespace

Construct Branch() { return {.name = "branch", .statement = WriteBranch, .is_in = HasBranch}; }

}  // namespace branchsmith::generators::constructs
