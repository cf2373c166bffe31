// `torch.cond` keeps both arms in one graph, and lifts what they close over.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCond(Builder& b) {
  // The arms must agree in layout, and nothing that goes in or out may be an alias.
  Snippet s(b);
  s.Write(R"py(
def @_yes($x):
    $PURE$x
    return $x.clone(memory_format=torch.contiguous_format))py");
  s.Write(R"py(
def @_no($x):
    $PURE$x
    return $x.clone(memory_format=torch.contiguous_format))py");
  return s.Write("@x = torch.cond(`$test;$test;$x.numel() > 4`, $_yes, $_no, ($x.clone(),))");
}

const Registration kCondConstruct({.weight = 6, .traits = kIsPure, .statement = WriteCond});

}  // namespace
}  // namespace branchsmith::generators
