// A block that is called as a submodule's `forward`, through `nn.Module.__call__`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteSubmodule(Builder& b) {
  return Snippet(b).Write(R"py(
class @_Block(nn.Module):
    def forward(self, $INPUTS):
        $FUNCTION
        return $OUTPUTS


@_block = $_Block()
$HERE
$ASSIGN$_block($INPUTS))py");
}

const Registration kSubmoduleConstruct({.weight = 6,
                                        .traits = kIsPredictable,
                                        .statement = WriteSubmodule});

}  // namespace
}  // namespace branchsmith::generators
