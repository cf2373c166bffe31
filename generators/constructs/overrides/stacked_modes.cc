// Two function modes whose order matters.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteStackedModes(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("affine", "Affine", R"py(
class $self(TorchFunctionMode):
    def __init__(self, scale, shift):
        super().__init__()
        self.scale, self.shift = scale, shift

    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))
        if func in (torch.$op, torch.Tensor.$op):
            return torch.addcmul(out, out, torch.ones_like(out), value=self.scale).clamp(min=self.shift)
        return out)py");
  return UseMode(b, s, "$affine(1, 0), $affine(-2, -3)");
}

const Registration kStackedModesConstruct({.weight = 3, .statement = WriteStackedModes});

}  // namespace
}  // namespace branchsmith::generators
