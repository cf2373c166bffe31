// Classes with machinery of their own: metaclasses, slots, generics and dispatch by type.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteMetaclass(Builder& b) {
  Snippet s(b);
  s.Define("meta", "Meta", R"py(
class $self(`type;abc.ABCMeta`):
    def __call__(cls, *args):
        return super().__call__(*(v + 1 for v in args))

    def __instancecheck__(cls, item):
        return hasattr(item, "size")

    def __getitem__(cls, k):
        return k * 2

    @property
    def unit(cls):
        return 3)py");
  s.Define("slotted", "Slotted", R"py(
class $self(`;typing.Generic[typing.AnyStr], `metaclass=$meta):
    __slots__ = ("size", "spare", "__weakref__")

    def __init__(self, size):
        self.size = size

    def __hash__(self):
        return hash(self.size)

    def __eq__(self, other):
        return self.size == getattr(other, "size", other)

    def __pow__(self, k, modulus=None):
        return pow(self.size, k, modulus)

    @functools.singledispatchmethod
    def apply(self, v):
        return v * self.size

    @apply.register
    def _(self, v: int):
        return v - self.size)py");
  StateKind state{.kind = "slotted"};
  state.initials = {"$slotted(`1;2`)"};
  state.writes = {
      "$it.`size;spare` = $int",
      R"py(setattr($it, "spare", 1), delattr($it, "spare"))py",
  };
  state.reads = {
      R"py(@x = `$it.apply($x);$x * $it.apply(5);$x + type($it).unit;$x * type($it)[$int];
            $x + type($it)($int).size`)py",
      R"py(@r = `hasattr($it, "spare");getattr($it, "spare", None);isinstance($x, type($it));
            $it == 2;{$it: 1}.get(type($it)(1));$it in {2, 3};pow($it, 2, 5);$it ** 2;
            type(type($it)).__name__`)py",
  };
  state.offers = {{"rebound_attribute", "$it.`size;spare` = 4"}};
  return UseState(b, s, state);
}

const Registration kMetaclassConstruct({.weight = 4, .statement = WriteMetaclass});

}  // namespace
}  // namespace branchsmith::generators
