// A function mode that changes an operator's result, so that applying it twice shows.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WritePostprocessingMode(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("mode", "Shift", R"py(
class $self(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))  # may break
        return `out + 1;out * 2;
    -out` if func in (torch.$op, torch.Tensor.$op) else out)py");
  return UseMode(b, s, "$mode()");
}

const Registration kPostprocessingModeConstruct({.weight = 4,
                                                 .traits = kIsPredictable,
                                                 .statement = WritePostprocessingMode});

}  // namespace
}  // namespace branchsmith::generators
