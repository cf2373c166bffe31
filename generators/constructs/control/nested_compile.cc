// A compiled function that another one calls.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNestedCompile(Builder& b) {
  return Snippet(b).Write(R"py(
@torch.compile(backend=$BACKEND`;;, dynamic=True`)
def @_inner($INPUTS):
    $FUNCTION
    return $OUTPUTS
$HERE
$ASSIGN$_inner($INPUTS))py");
}

const Registration kNestedCompileConstruct({.weight = 4, .statement = WriteNestedCompile});

}  // namespace
}  // namespace branchsmith::generators
