// A hook on a tensor inside the function, which changes its gradient.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorHook(Builder& b) {
  Snippet s(b);
  s.Write("@h = $x * 2");
  return s.Write(R"py(
if $h.requires_grad:
    `$h.register_hook(lambda grad: grad * 3);$h.register_hook(torch.neg);
    $h.register_hook(lambda grad: grad + 1).remove();
    $h.register_hook(functools.partial(torch.mul, other=$int))`)py");
}

const Registration kTensorHookConstruct({.weight = 3, .statement = WriteTensorHook});

}  // namespace
}  // namespace branchsmith::generators
