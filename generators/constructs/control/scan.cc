// The other structured control flow: `scan`, `associative_scan`, `map` and `switch`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteScan(Builder& b) {
  Snippet s(b);
  s.Write(R"py(
def @_body($x):
    $PURE$x
    return $x.clone(memory_format=torch.contiguous_format))py");
  s.Write("@_rows = torch.stack([$x, $y, $x]).detach().contiguous()");
  return s.WriteOneOf({
      R"py(@x, @r = torch._higher_order_ops.scan(lambda a, v: ($_body(a + v), a * 2), $_rows[0].clone(), $_rows`;
            , reverse=True`))py",
      R"py(@r = torch._higher_order_ops.associative_scan(`lambda a, b: a + b;
            lambda a, b: torch.maximum(a, b)`, $_rows, 0`;
            , reverse=True`, combine_mode="`generic;pointwise`"))py",
      R"py(@x = torch._higher_order_ops.map(`$_body, $_rows;
            lambda v, a: $_body(v) - a, $_rows, $_rows[0].clone()`)[1])py",
      R"py(@x = torch._higher_order_ops.switch(($x > 0).sum() % 3, [$_body, lambda v: v + 1, lambda v: -v], ($_rows[1],)))py",
  });
}

const Registration kScanConstruct({.weight = 4, .statement = WriteScan});

}  // namespace
}  // namespace branchsmith::generators
