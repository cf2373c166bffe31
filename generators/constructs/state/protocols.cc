// An object that takes part in operators and builtins through special methods.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteProtocols(Builder& b) {
  Snippet s(b);
  s.Define("vector", "Vector", R"py(
class $self:
    def __init__(self, *items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, k):
        return self.items[k]

    def __setitem__(self, k, v):
        self.items[k] = v

    def `__iter__;__reversed__`(self):
        yield from self.items[::-1]

    def __add__(self, other):
        return $self(*(v + other for v in self.items)) if isinstance(other, int) else NotImplemented

    def `__radd__;__rmul__`(self, other):
        return other - self.items[0]

    def `__iadd__;__isub__`(self, other):
        self.items[0] = other
        return self

    def __eq__(self, other):
        return isinstance(other, $self) and self.items == other.items

    def __lt__(self, other):
        return len(self) < other

    def `__bool__;__contains__`(self, v=2):
        return self.items[0] == v

    def `__index__;__int__;__hash__;__neg__;__abs__`(self):
        return self.items[-1]

    def `__repr__;__str__`(self):
        return f"<{len(self)}>")py");
  StateKind state{.kind = "vector"};
  state.initials = {"$vector(`1, 2;2, 0, 1`)"};
  state.writes = {"$it[`0;-1`] = $int", "$it.items.append(1)", "operator.iadd($it, 2)"};
  state.reads = {
      R"py(@r = `list($it);list(reversed($it));[*$it];($it + $int).items;$it == type($it)(1, 2);
            $it != 1;$it < 3;2 > $it;not $it;$int in $it;sorted($it);dict(zip("ab", $it))`)py",
      R"py(@r = `int($it);-$it;abs($it);hash($it);[5, 6, 7][$it];$int + $it;$int * $it;$x + $it;
            $x * $it`)py",
      "@x = $x * `sum($it);len($it);max($it);$it[0];(2 if $it else 3)`",
      R"py(@s = `str($it);f"{$it}"`[:1])py",
  };
  state.offers = {
      {"new_number", "$it[0] = 2"},
      {"rebound_method", "type($it).__len__ = lambda self: 2"},
  };
  return UseState(b, s, state);
}

const Registration kProtocolsConstruct({.weight = 6, .statement = WriteProtocols});

}  // namespace
}  // namespace branchsmith::generators
