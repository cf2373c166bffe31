// Structural pattern matching on numbers, sequences, mappings and classes.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteMatch(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
match `$int;$str;$x.dim();int($test)`:
    case 0 | "a":
        $BRANCH
    case `1;int(v) if v > 1;str()`:
        $BRANCH)py",
      R"py(
match `[$x, $int];($x, $y, $int);[$x]`:
    case [@h, `int();2;*_`]:
        $BRANCH
    case _:
        $BRANCH)py",
      R"py(
match {"a": $x, $str: $y}:
    case {"b": @h, **v}:
        $BRANCH
    case {"a": torch.Tensor(ndim=`1;2`)}:
        $BRANCH)py",
      R"py(
match types.SimpleNamespace(a=$int, b=$x):
    case types.SimpleNamespace(a=`1 | 2;int()`, b=@h):
        $BRANCH)py",
  });
}

const Registration kMatchConstruct({.weight = 5, .statement = WriteMatch});

}  // namespace
}  // namespace branchsmith::generators
