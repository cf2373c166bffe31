// A loop over each kind of iterable, with `else`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteForEach(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
for @i, @h in `enumerate([$x, $y]);zip((3, 1), ($x, $y));{1: $x, 2: $y}.items();
    enumerate(reversed([$x, $y]), start=$int)`:
    $LOOP)py",
      R"py(
for @h in `($x, $y);torch.stack([$x, $y]);(v + 1 for v in [$x, $y]);
    map(torch.neg, [$x, $y]);itertools.repeat($x, 2)`:
    $LOOP)py",
      R"py(
for @i in range(`$int % 3;$x.dim();min($x.numel(), 2);0`):
    $LOOP
else:
    $BRANCH)py",
      R"py(
for @_row in $x:
    @x = $x + $_row)py",
  });
}

const Registration kForEachConstruct({.weight = 8, .statement = WriteForEach});

}  // namespace
}  // namespace branchsmith::generators
