// One expression before and after a write, which must not be taken for the same value.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteReadWriteRead(Builder& b) {
  Snippet s(b);
  s.With(
      "read",
      s.Expand(
          "`$x.sum();$x.sum(-1);$x * 2;$x + $y;$x.clone();$x.abs();$x.mean();$x.max();$x.relu()`"));
  s.Write("@r = $read");
  s.Write(
      "`$x.add_(1);$x.mul_(2);$x.copy_($y + 1);$x.view_as($x).sub_(1);$x.data.add_(2);@x += $y`");
  b.Observe(s["x"]);
  return s.Write("@r2 = $read");
}

const Registration kReadWriteReadConstruct({.weight = 7,
                                            .traits = kFitsDense | kWrites,
                                            .statement = WriteReadWriteRead});

}  // namespace
}  // namespace branchsmith::generators
