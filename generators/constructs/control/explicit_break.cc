// A break that needs no data: asked for, or caused by a call that Dynamo cannot trace.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteExplicitBreak(Builder& b) {
  return Snippet(b).WriteOneOf({
      "torch._dynamo.graph_break()",
      "torch._dynamo.graph_break()",
      "torch._dynamo.graph_break()",
      R"py(print(end=""))py",
      "@x = $x + (torch._dynamo.graph_break() or $y)",
      R"py(@r = [$x * 2, print(end=""), $int])py",
  });
}

const Registration kExplicitBreakConstruct({.weight = 24,
                                            .traits = kBreaks,
                                            .statement = WriteExplicitBreak});

}  // namespace
}  // namespace branchsmith::generators
