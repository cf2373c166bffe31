// `super()` through a diamond, with `__new__`, slots and abstract bases.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteInheritance(Builder& b) {
  Snippet s(b);
  s.Define("root", "Root", R"py(
class $self`;(abc.ABC)`:
    def __init__(self, **kwargs):
        self.order = ["root"]

    def apply(self, v):
        return v + 1)py");
  s.Define("left", "Left", R"py(
class $self($root):
    def __init__(self, gain=2, **kwargs):
        super().__init__(**kwargs)
        self.gain = gain
        self.order.append("left")

    def apply(self, v):
        return `super();super($self, self)`.apply(v) * self.gain)py");
  s.Define("right", "Right", R"py(
class $self($root):
    def __new__(cls, *args, **kwargs):
        item = super().__new__(cls)
        item.made = len(kwargs)
        return item

    def apply(self, v):
        `pass;torch._dynamo.graph_break()`
        return super().apply(-v))py");
  s.Define("both", "Both", R"py(
class $self(`$left, $right;$right, $left`):
    pass)py");
  s.Offer("rebound_method", "`$root;$right`.apply = lambda self, v: v - 4");
  StateKind state{.kind = "node"};
  state.initials = {"$both(`;gain=3`)"};
  state.writes = {"$it.gain = $int", "$it.__init__(gain=$int)"};
  state.reads = {
      R"py(@x = `$it.apply($x);super(type($it), $it).apply($x);type($it)(gain=$int).apply($x)`)py",
      R"py(@r = `$it.order[:];$it.made;[v.__name__ for v in type($it).__mro__];
            isinstance($it, (int, $root));isinstance($it, collections.abc.Sized)`)py",
  };
  state.offers = {{"rebound_attribute", "$it.gain = 5"}};
  return UseState(b, s, state);
}

const Registration kInheritanceConstruct({.weight = 5, .statement = WriteInheritance});

}  // namespace
}  // namespace branchsmith::generators
