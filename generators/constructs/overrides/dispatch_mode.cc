// A dispatch mode, which Dynamo must either apply or fall back to eager for.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDispatchMode(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("mode", "Doubling", R"py(
class $self(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))
        return out * 2 if func.overloadpacket is torch.ops.aten.$op else out)py");
  // Around every call it would leave nothing to compile.
  return UseMode(b, s, "$mode()", /*may_wrap_every_call=*/false);
}

const Registration kDispatchModeConstruct({.weight = 2, .statement = WriteDispatchMode});

}  // namespace
}  // namespace branchsmith::generators
