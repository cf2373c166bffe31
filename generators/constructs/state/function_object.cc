// Functions as values: made by factories, partly applied, inspected and called in every way.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteFunctionObject(Builder& b) {
  Snippet s(b);
  s.Define("factory", "make_step", R"py(
def $self(fn, k):
    calls = 0

    def apply(a, b=1, /, *args, shift=k, **kwargs):
        nonlocal calls
        calls = (calls + `0;1`) % 2
        return fn(a, b) + shift + calls + len(args) - len(kwargs)

    return apply)py");
  StateKind state{.kind = "function"};
  state.initials = {
      "$factory(`torch.add;operator.sub;torch.Tensor.mul;torch.Tensor.__sub__`, 2)",
      "functools.partial($factory(torch.mul, 1), `shift=3;other=1`)",
  };
  state.writes = {"$it.tag = $int"};
  state.reads = {
      R"py(@x = $it($x`;, $y;, 2, 3, 4;, shift=$int;, *[$y], **{"shift": 1, "b": 2}`))py",
      "@x = functools.partial($it, $x)(`;$int`)",
      R"py(@r = `getattr($it, "tag", None);getattr($it, "__name__", "");
            getattr($it, "keywords", None);callable($it);
            list(inspect.signature($it).parameters);inspect.isfunction($it);
            getattr($it, "__kwdefaults__", None)`)py",
      "@r = [fn($x) for fn in [lambda v`;, k=k`: $it(v, k) for k in (1, 2)]]",
  };
  state.offers = {
      {"rebound_method", "@it = $factory(`torch.sub;torch.Tensor.add;torch.Tensor.__mul__`, 2)"},
  };
  return UseState(b, s, state);
}

const Registration kFunctionObjectConstruct({.weight = 7, .statement = WriteFunctionObject});

}  // namespace
}  // namespace branchsmith::generators
