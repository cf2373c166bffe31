// A function mode that changes nothing, and so must not change anything.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteForwardingMode(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("mode", "Forward", R"py(
class $self(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))  # may break)py");
  return UseMode(b, s, "$mode()");
}

const Registration kForwardingModeConstruct({.weight = 4,
                                             .traits = kIsPredictable,
                                             .statement = WriteForwardingMode});

}  // namespace
}  // namespace branchsmith::generators
