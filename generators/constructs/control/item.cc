// `.item()` and the like turn a tensor into Python numbers, which later code uses.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteItem(Builder& b) {
  return Snippet(b).WriteOneOf({
      "@f = $x.`sum;max;mean`().item()",
      "@f = float($x.sum())",
      "@n = `int(($x > 0).sum());($x > 0).sum().item();$x.argmax().item()`",
      "@x = $x * `$y.max().item();($y > 0).sum().item();$y.flatten().tolist()[0]`",
      R"py(@r = `$x.tolist();($x > 0).sum(0).tolist();torch.equal($x, $y);torch.allclose($x, $y)`)py",
      R"py(
if $MEASURE$x.sum().item()$THRESHOLD:
    $BRANCH)py",
  });
}

const Registration kItemConstruct({.weight = 10, .traits = kBreaks, .statement = WriteItem});

}  // namespace
}  // namespace branchsmith::generators
