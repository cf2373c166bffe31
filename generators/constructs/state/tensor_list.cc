// A list of tensors, which keeps the very objects that it is given.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorList(Builder& b) {
  StateKind state{.kind = "tensors"};
  state.initials = {"[$item, $item]", "[$item]"};
  state.writes = {
      "$it.append(`$x;$x * 2`)",
      "$it[`0;-1`] = `$x;$it[0] + $x`",
      "$it[0] += $x",
      "$it[-1].`mul_(2);copy_($x)`",
      "$it.`reverse();insert(0, $x);extend([$x, $y]);append($it.pop(0))`",
      R"py(torch._foreach_`add_($it[:1], 1);mul_($it[:1], [$x]);lerp_($it[:1], [$x], 0.5)`)py",
  };
  state.reads = {
      R"py(@x = $x + `$it[0];$it[-1];sum($it);functools.reduce(torch.maximum, $it);
            torch.stack($it).sum(0)`)py",
      R"py(@r = `$it[0];$it[:];[v + 1 for v in $it];torch._foreach_neg($it);
            torch._foreach_add($it, $it, alpha=2);dict(enumerate($it))`)py",
      "@p = `$it[-1] is $x;any(v is $x for v in $it);len($it) > 1`",
      R"py(@r = pytree.`tree_map(torch.neg, {"a": $it, "b": ($x,)});
            tree_leaves([$it, {"a": $int}]);tree_unflatten(*pytree.tree_flatten($it))`)py",
  };
  state.offers = {
      {"container_size", "$it.append($it[0] + 1)"},
      {"aliasing", "$it[-1] = $it[0]"},
      {"key_order", "$it.reverse()"},
  };
  return UseState(b, state);
}

const Registration kTensorListConstruct({.weight = 8, .statement = WriteTensorList});

}  // namespace
}  // namespace branchsmith::generators
