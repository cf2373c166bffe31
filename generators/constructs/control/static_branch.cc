// A branch on what Dynamo knows while tracing, which therefore becomes a guard.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteStaticBranch(Builder& b) {
  return Snippet(b).Write(R"py(
if `$bool;not $bool;$int > 1;$int % 2;$int in (1, 2, 5);0 < $int <= 3;$float < 0;
    $float;$str == "a";$x.shape[-1:] == (3,);$x.numel() % 2;$x.numel() > 6;
    $x.requires_grad;$x.is_leaf;$x.grad_fn is None;$x.is_contiguous();
    $x.dtype == torch.float32;$x is $y;$x.stride() == $y.stride();$x.storage_offset();
    isinstance($int, bool);type($float) is float;isinstance($x, nn.Parameter);
    torch.is_grad_enabled();torch.is_autocast_enabled("cpu");
    torch.get_default_dtype() is torch.float32;math.copysign(1, $float) > 0;
    hasattr($x, "tag")`:
    $BRANCH
else:
    $BRANCH)py");
}

const Registration kStaticBranchConstruct({.weight = 8, .statement = WriteStaticBranch});

}  // namespace
}  // namespace branchsmith::generators
