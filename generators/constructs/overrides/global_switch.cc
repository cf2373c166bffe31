// Torch's global state, set by plain calls and put back.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteGlobalSwitch(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
torch.use_deterministic_algorithms(True, warn_only=True)
try:
    $BRANCH
finally:
    torch.use_deterministic_algorithms(False))py",
      R"py(
@_was = torch.is_autocast_enabled("cpu")
torch.set_autocast_enabled("cpu", $bool)
try:
    $BRANCH
finally:
    torch.set_autocast_enabled("cpu", $_was))py",
      R"py(
@_manager = torch.`no_grad;enable_grad`()
$_manager.__enter__()
try:
    $BRANCH
finally:
    $_manager.__exit__(None, None, None))py",
      R"py(
with torch._C.`DisableTorchFunction;DisableTorchFunctionSubclass`():
    $OPEN)py",
      R"py(
with torch.autograd.graph.saved_tensors_hooks(lambda v: v.detach(), lambda v: v):
    $OPEN)py",
  });
}

const Registration kGlobalSwitchConstruct({.weight = 3, .statement = WriteGlobalSwitch});

}  // namespace
}  // namespace branchsmith::generators
