// Each `elif` is a break inside the resume function of the one before.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteElifChain(Builder& b) {
  return Snippet(b).Write(R"py(
if $test:
    $BRANCH
elif $test:
    $BRANCH
else:
    $BRANCH)py");
}

const Registration kElifChainConstruct({.weight = 5,
                                        .traits = kBreaks | kIsPredictable,
                                        .statement = WriteElifChain});

}  // namespace
}  // namespace branchsmith::generators
