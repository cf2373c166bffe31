// A function that Dynamo inlines, or compiles by itself once it holds a break.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCallee(Builder& b) {
  return Snippet(b).Write(R"py(
def @_helper($INPUTS):
    $FUNCTION
    return $OUTPUTS
$HERE
$ASSIGN$_helper($INPUTS))py");
}

const Registration kCalleeConstruct({.weight = 10,
                                     .traits = kIsPredictable,
                                     .statement = WriteCallee});

}  // namespace
}  // namespace branchsmith::generators
