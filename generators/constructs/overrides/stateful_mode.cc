// A function mode that keeps a count, and uses an attribute that may change between calls.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteStatefulMode(Builder& b) {
  Snippet s = SnippetWithOperator(b);
  s.Define("counting", "Counting", R"py(
class $self(TorchFunctionMode):
    def __init__(self, offset):
        super().__init__()
        self.offset, self.count = offset, 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))
        if func in (torch.$op, torch.Tensor.$op):
            self.count = (self.count + 1) % 2
            return out + `self.offset;self.count`
        return out)py");
  s.Declare("mode", Home::kGlobal, "$counting(`1;2`)");
  s.Offer("rebound_attribute", "$mode.offset = 5");
  return UseMode(b, s, "$mode") && s.Write("@n = $mode.count");
}

const Registration kStatefulModeConstruct({.weight = 4, .statement = WriteStatefulMode});

}  // namespace
}  // namespace branchsmith::generators
