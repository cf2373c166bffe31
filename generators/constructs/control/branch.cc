// A data-dependent `if`, which ends the graph and gives each arm a resume function.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteBranch(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
if $test:
    $BRANCH)py",
      R"py(
if $test:
    $BRANCH
else:
    $BRANCH)py",
  });
}

const Registration kBranchConstruct({.weight = 30,
                                     .traits = kBreaks | kIsPredictable,
                                     .statement = WriteBranch});

}  // namespace
}  // namespace branchsmith::generators
