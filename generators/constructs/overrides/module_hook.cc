// Forward and backward hooks on a module, registered before it is compiled.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteModuleHook(Builder& b) {
  Snippet s(b);
  s.Define("hooked", "hooked", R"py(
def $self(module):
    module.`register_forward_hook(lambda m, args, out: out * 2);
    register_forward_pre_hook(lambda m, args: (args[0] - 1,));
    register_forward_pre_hook(lambda m, args, kwargs: ((-args[0],), kwargs), with_kwargs=True);
    register_forward_hook(lambda m, args, out: setattr(m, "last", out.detach()))`
    module.`register_forward_hook(lambda m, args, out: out + args[0], prepend=True);
    register_forward_hook(lambda m, args, out: None, always_call=True);
    register_full_backward_hook(lambda m, inputs, outputs: tuple(v * 2 for v in outputs));
    register_full_backward_pre_hook(lambda m, outputs: (outputs[0] + 1,))`
    return module)py");
  s.Declare("layer", b.rng().Pick(b.palette().homes), "$hooked(nn.`ReLU;Identity;Hardtanh`())");
  return s.Write("@x = $layer($x)");
}

const Registration kModuleHookConstruct({.weight = 5, .statement = WriteModuleHook});

}  // namespace
}  // namespace branchsmith::generators
