// A few operators under a mode, which an exported program has to keep as a part of its graph.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteModeInGraph(Builder& b) {
  GraphSnippet s(b, {.rank = {2, 4}, .is_floating = true});
  return s.WriteOneOf({
      "@r = torch.`no_grad;enable_grad`()(lambda v: `v.cos();v * v;v.sum($d)`)($x) + $x.sum()",
      ("@r = torch.autocast($x.device.type, torch.`bfloat16;float16`)"
       "(lambda v, w: `v @ w.mT;(v @ w.mT).softmax(-1);torch.cat([v @ w.mT, v], -1)`)($x, $y)"),
      ("@r = torch.autocast($x.device.type, torch.bfloat16)(lambda v: "
       "`torch.autocast(v.device.type, enabled=False);torch.no_grad()`(torch.matmul)(v, v.mT) @ "
       "v)($x)"),
  });
}

const Registration kModeInGraphConstruct({.weight = 20,
                                          .traits = kIsPure | kIsForExport,
                                          .statement = WriteModeInGraph});

}  // namespace
}  // namespace branchsmith::generators
