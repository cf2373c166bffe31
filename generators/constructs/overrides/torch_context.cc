// The other context managers of torch and of the standard library that Dynamo models.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTorchContext(Builder& b) {
  return Snippet(b).Write(R"py(
with `torch.autograd.profiler.record_function("part");contextlib.nullcontext($int);
    nn.attention.sdpa_kernel(nn.attention.SDPBackend.MATH);
    torch.autograd.graph.disable_saved_tensors_hooks("off");
    torch.autograd.set_multithreading_enabled(False);
    torch.fx.traceback.preserve_node_meta();warnings.catch_warnings();
    torch.random.fork_rng([]);forward_ad.dual_level()`:
    $OPEN)py");
}

const Registration kTorchContextConstruct({.weight = 4, .statement = WriteTorchContext});

}  // namespace
}  // namespace branchsmith::generators
