// An object that is no tensor but takes part in torch's functions.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorLike(Builder& b) {
  Snippet s(b);
  s.Define("wrapped", "Wrapped", R"py(
class $self:
    def __init__(self, data):
        self.data = data

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        args = [v.data + 1 if isinstance(v, cls) else v for v in args]
        return func(*args, **(kwargs or {})))py");
  return s.Write(
      R"py(@x = `torch.add($x, $wrapped($y));torch.neg($wrapped($x));$x.mul($wrapped($y));
            $x - $wrapped($y);F.relu($wrapped($x))`)py");
}

const Registration kTensorLikeConstruct({.weight = 2, .statement = WriteTensorLike});

}  // namespace
}  // namespace branchsmith::generators
