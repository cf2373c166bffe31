// One arm of a branch returns, from inside any enclosing `with`, `try` and loop blocks.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteEarlyReturn(Builder& b) {
  if (b.EnclosingFunction() > BlockKind::kFunction) return false;
  return Snippet(b).Write(R"py(
if $test:
    $BRANCH
    return $RESULTS)py");
}

const Registration kEarlyReturnConstruct({.weight = 7,
                                          .traits = kBreaks | kIsPredictable,
                                          .statement = WriteEarlyReturn});

}  // namespace
}  // namespace branchsmith::generators
