// `and`, `or` and `not` on tensors jump with a value left on the stack.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteShortCircuit(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
if $test `and;or` `$test;$bool;not $test`:
    $BRANCH)py",
      R"py(
if `$bool;$int > 1` `and;or` $test:
    $BRANCH)py",
      "@x = $x * (`$test and 2.0 or -1.0;bool($test) + 1;(not $test) - 2`)",
      "@p = `any;all`([$test, $bool])",
  });
}

const Registration kShortCircuitConstruct({.weight = 6,
                                           .traits = kBreaks,
                                           .statement = WriteShortCircuit});

}  // namespace
}  // namespace branchsmith::generators
