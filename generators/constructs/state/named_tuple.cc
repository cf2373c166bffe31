// Named tuples, from both factories and from torch.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNamedTuple(Builder& b) {
  Snippet s(b);
  s.Define("pair", "Pair",
           b.rng().Pick(Texts{
               R"py($self = collections.namedtuple("Pair", "value weight", defaults=[2]))py",
               R"py(
class $self(typing.NamedTuple):
    value: torch.Tensor
    weight: int = 2

    def __call__(self):
        return self.value * self.weight)py",
           }));
  StateKind state{.kind = "pair"};
  state.initials = {"$pair($item)", "$pair(weight=3, value=$item)", "$pair._make([$item, 1])"};
  state.writes = {"$it.value.add_(1)"};
  state.reads = {
      R"py(@x = $x + `$it.value * $it.weight;$it[0];($it() if callable($it) else $it[-1])`)py",
      R"py(@r = `$it._replace(weight=$int);$it._asdict();$it._fields;tuple($it);$it[1:];
            $it + (1,);type($it)(*$it);isinstance($it, tuple);len($it);$it._field_defaults`)py",
      "@h, @n = $it",
      R"py(@r = `$it.value.flatten().max(0);torch.aminmax($it.value);
            $it.value.flatten().cummax(0).values`)py",
  };
  state.offers = {{"new_number", "@it = $it._replace(weight=7)"}};
  return UseState(b, s, state);
}

const Registration kNamedTupleConstruct({.weight = 5, .statement = WriteNamedTuple});

}  // namespace
}  // namespace branchsmith::generators
