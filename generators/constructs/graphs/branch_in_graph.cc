// A branch that depends on the data and stays in the graph, as an exported program needs it.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteBranchInGraph(Builder& b) {
  // The arms must agree in layout, and nothing that goes in or out may be an alias. No sum decides,
  // since rounding could then take the branch either way. A mutant may have another dtype, and only
  // the arm that it takes is run to see whether it is valid, so each arm must suit them all.
  GraphSnippet s(b, {.is_floating = true});
  return s.Write(
      "@r = torch.cond(`$x.flatten()[0] > 0;$x.amin() < -1;($x > 0).sum() > $k`, "
      "lambda v: (`v.sin();v * 2;v.flip($d);v.cumsum($d)`).contiguous(), "
      "lambda v: (`v.square();v + 1;v.roll(1, $d);v.float().softmax($d).to(v.dtype)`)"
      ".contiguous(), "
      "($x.clone(memory_format=torch.contiguous_format),))");
}

const Registration kBranchInGraphConstruct({.weight = 30,
                                            .traits = kIsPure | kIsForExport,
                                            .statement = WriteBranchInGraph});

}  // namespace
}  // namespace branchsmith::generators
