// A break in the middle of an expression, with operands and pending calls on the stack.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteConditionalExpression(Builder& b) {
  return Snippet(b).WriteOneOf({
      "@x = $x + 1 if $test else $y * 2",
      "@x = $y - ($x if $test else -$x)",
      "@x = torch.add($x, other=$y if $test else $x, alpha=2)",
      "@x = $x.sub(`1;$y` if $test else 2).abs()",
      "@r = [$x, $int if $test else None, `$float;$str`]",
      R"py(@r = {"a": $x + 1, "b": (1 if $test else 2)})py",
      "@r = [v * 2 if $test else v for v in ($x, $y)]",
      "@r = max(*[$int, 2 if $test else 7], key=lambda v: -v)",
  });
}

const Registration kConditionalExpressionConstruct({.weight = 6,
                                                    .traits = kBreaks,
                                                    .statement = WriteConditionalExpression});

}  // namespace
}  // namespace branchsmith::generators
