// Functions that Dynamo is told not to trace. Each meets the requirements of its decorator.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOpaqueFunction(Builder& b) {
  Snippet s(b);
  s.Define("opaque", "opaque",
           b.rng().Pick(Texts{
               R"py(
@torch.compiler.allow_in_graph
def $self(v, k):
    return v.relu() - k)py",
               R"py(
@torch._dynamo.nonstrict_trace
def $self(v, k):
    parts = {"a": [v, v + k]}
    return parts["a"][1] * 2)py",
               "$self = torch.compiler.assume_constant_result(lambda v, k: 3)",
           }));
  return s.Write("@x = $x + $opaque(`$x;$y`, `2;0.5`)");
}

const Registration kOpaqueFunctionConstruct({.weight = 4,
                                             .traits = kIsPure,
                                             .statement = WriteOpaqueFunction});

}  // namespace
}  // namespace branchsmith::generators
