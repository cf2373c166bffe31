// Assertions that hold, on sizes, numbers and tensors, and one that a handler catches.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteAssert(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(assert `$x.numel() >= 0;$x.shape == $y.shape;$int < 99;isinstance($x, torch.Tensor)``;
            , "wrong"`)py",
      R"py(`torch._check($x.numel() < 9999);torch._assert($int < 99, "wrong")`)py",
      R"py(
try:
    assert `$bool;$int > 1;$x.dim() == 1`, $str
except AssertionError:
    $BRANCH)py",
  });
}

const Registration kAssertConstruct({.weight = 3, .statement = WriteAssert});

}  // namespace
}  // namespace branchsmith::generators
