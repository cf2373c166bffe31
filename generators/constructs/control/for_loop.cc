// A loop that Dynamo unrolls. With a graph break inside, the whole frame runs eagerly.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteForLoop(Builder& b) {
  return Snippet(b).Write(R"py(
for @i in `range(2);range(3);range(1, 4, 2);(2, -1)`:
    $LOOP)py");
}

const Registration kForLoopConstruct({.weight = 12,
                                      .traits = kIsPredictable,
                                      .statement = WriteForLoop});

}  // namespace
}  // namespace branchsmith::generators
