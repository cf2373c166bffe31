// An operator from `torch.library`, which may write to its argument.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCustomOperator(Builder& b) {
  Snippet s(b);
  if (b.rng().Percent(50)) {
    s.Define("op", "blend", R"py(
@torch.library.custom_op("generated::blend", mutates_args=())
def $self(a: torch.Tensor, b: torch.Tensor, k: float = 1.0) -> torch.Tensor:
    return (a + k * b).to(a.dtype).contiguous()


$self.register_fake(lambda a, b, k=1.0: a.new_empty(a.shape))
$self.register_autograd(lambda ctx, grad: (grad * 2, -grad, None)[: len(ctx.needs_input_grad)]))py");
    return s.Write("@x = `$op($x, $y);$op($x, $y, k=$float);$op($x, $x, 2.0)`");
  }
  s.Define("op", "shift_into", R"py(
@torch.library.custom_op("generated::shift_into", mutates_args=["a"])
def $self(a: torch.Tensor, b: torch.Tensor) -> None:
    a.add_(1)
    a.copy_(a + b))py");
  s.Write("$op($x, `$y;$x.clone();$y * 2`)");
  b.Observe(s["x"]);
  return true;
}

const Registration kCustomOperatorConstruct({.weight = 5,
                                             .traits = kWrites,
                                             .statement = WriteCustomOperator});

}  // namespace
}  // namespace branchsmith::generators
