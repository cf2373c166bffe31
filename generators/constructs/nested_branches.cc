// Branches within branches, deeper than chance would nest them. Each level resumes from a resume
// function, and has to carry the locals and open contexts of all the levels before it.
#include "generators/builder.h"
#include "generators/control_flow.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

// Plain operations on the way in, so that nothing spends the branches that the inner levels need.
void WriteLevels(Builder& b, int levels) {
  OpenDrawnIf(b);
  if (levels > 1) {
    if (b.rng().Percent(b.policy().operation_between_levels_percent))
      ApplyDrawn(b, *DrawOperator(b, IsPlain));
    WriteLevels(b, levels - 1);
  } else {
    b.Statements();
  }
  if (b.rng().Percent(b.policy().else_percent)) {
    b.OpenElse();
    b.Statements({1, 1});
  }
  b.Close();
}

bool WriteNestedBranches(Builder& b) {
  const int levels = b.rng().Pick(b.policy().nesting_depths);
  if (!b.HasRoom(/*blocks=*/levels, /*branches=*/levels)) return false;
  WriteLevels(b, levels);
  return true;
}

bool HasNestedBranches(const Program& program) { return BranchDepth(program) > 1; }

}  // namespace

Construct NestedBranches() {
  return {.name = "nested_branches", .statement = WriteNestedBranches, .is_in = HasNestedBranches};
}

}  // namespace branchsmith::generators::constructs
