// A function that runs eagerly in the middle of compiled code, and sees its state.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDisable(Builder& b) {
  return Snippet(b).Write(R"py(
@torch.compiler.disable`;;(recursive=False)`
def @_eager($INPUTS):
    $FUNCTION
    return $OUTPUTS
$HERE
$ASSIGN$_eager($INPUTS))py");
}

const Registration kDisableConstruct({.weight = 6, .traits = kBreaks, .statement = WriteDisable});

}  // namespace
}  // namespace branchsmith::generators
