// The transforms of `torch.func`, which Dynamo traces through.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTransform(Builder& b) {
  Snippet s(b);
  s.Write(R"py(
def @_inner($x):
    $PURE$x
    return $x * $x)py");
  return s.WriteOneOf({
      "@x = torch.vmap($_inner)(torch.stack([$x, $y])).sum(0)",
      R"py(@x = torch.vmap($_inner, in_dims=-1, out_dims=-1)(torch.stack([$x, $y], -1))[..., 1])py",
      "@x = torch.func.grad(lambda v: $_inner(v).sum())($x)",
      "@x, @r = torch.func.grad_and_value(lambda v: $_inner(v).sum())($x)",
      "@x = torch.func.vjp($_inner, $x)[1]($y)[0]",
      "@x = torch.func.jvp($_inner, ($x.clone(),), ($y.clone(),))[1]",
      "@r = torch.func.`jacrev;jacfwd`($_inner)($x)",
  });
}

const Registration kTransformConstruct({.weight = 7,
                                        .traits = kIsPure,
                                        .statement = WriteTransform});

}  // namespace
}  // namespace branchsmith::generators
