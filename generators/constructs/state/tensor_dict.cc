// A dict of tensors under keys of mixed types.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTensorDict(Builder& b) {
  StateKind state{.kind = "cache"};
  state.initials = {
      R"py({"a": $item, 1: $item})py",
      "{(1, 2): $item, None: $item, torch.float32: $item}",
  };
  state.writes = {
      R"py($it[`"a";1;1.0;True;(1, 2);$int;torch.add;int;$x.dim()`] = $x + 1)py",
      "$it.setdefault(`$str;None;$x.dtype`, $x)",
      "$it.update({k: v * 2 for k, v in $it.items()})",
      "next(iter($it.values())).add_(1)",
  };
  state.reads = {
      "@x = functools.reduce(lambda a, v: a * 2 - v, $it.values(), $x)",
      R"py(@x = $x + $it.get(`"a";1;$int;None`, $y))py",
      R"py(@r = `list($it.values());[type(k).__name__ for k in $it];{$x: 1, $y: 2}[$y];len($it)`)py",
  };
  state.offers = {{"key_order", "@it = dict(reversed($it.items()))"}};
  return UseState(b, state);
}

const Registration kTensorDictConstruct({.weight = 5, .statement = WriteTensorDict});

}  // namespace
}  // namespace branchsmith::generators
