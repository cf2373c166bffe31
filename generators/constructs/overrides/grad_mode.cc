// Grad mode, switched by a block, by a decorator or by a call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteGradMode(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
with `torch.no_grad();torch.no_grad();torch.enable_grad();
    torch.set_grad_enabled($bool)`:
    $OPEN)py",
      R"py(
with torch.`no_grad;enable_grad`():
    $OPEN
    @p = torch.is_grad_enabled())py",
      R"py(
@torch.`no_grad;enable_grad`()
def @_helper($INPUTS):
    $FUNCTION
    return $OUTPUTS
$HERE
$ASSIGN$_helper($INPUTS))py",
      R"py(
@_was = torch.is_grad_enabled()
torch.set_grad_enabled($bool)
try:
    $OPEN
finally:
    torch.set_grad_enabled($_was))py",
  });
}

const Registration kGradModeConstruct({.weight = 9, .statement = WriteGradMode});

}  // namespace
}  // namespace branchsmith::generators
