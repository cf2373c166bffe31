// A function mode that calls one operator in place of another.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteRewritingMode(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.With("swap", s.Expand("`maximum;minimum;sub;mul`"));
  s.Define("mode", "Rewrite", R"py(
class $self(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func in (torch.$op, torch.Tensor.$op) and torch.is_tensor(args[1]) and not kwargs:
            func = torch.$swap
        return func(*args, **(kwargs or {}))  # may break)py");
  return UseMode(b, s, "$mode()");
}

const Registration kRewritingModeConstruct({.weight = 6,
                                            .traits = kIsPredictable,
                                            .statement = WriteRewritingMode});

}  // namespace
}  // namespace branchsmith::generators
