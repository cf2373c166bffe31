// A class definition or an import inside the compiled function.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteLocalClass(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
class @_Local:
    gain = $int

    def apply(self, v):
        return v * self.gain
@x = $_Local().apply($x))py",
      R"py(@x = $x * type("Local", (), {"gain": $int})().gain)py",
      R"py(
from torch.nn.functional import relu as @_activate
@x = $_activate($x))py",
      R"py(
import math as @_maths
@x = $x * $_maths.floor($float))py",
      R"py(
@_spare = $x + 1
@x = $_spare * 2
del $_spare)py",
  });
}

const Registration kLocalClassConstruct({.weight = 2, .statement = WriteLocalClass});

}  // namespace
}  // namespace branchsmith::generators
