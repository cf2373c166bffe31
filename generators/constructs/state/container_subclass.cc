// A user's subclass of a builtin container, which overrides one of its methods.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteContainerSubclass(Builder& b) {
  Snippet s(b);
  s.Define("custom", "Custom",
           b.rng().Pick(Texts{
               R"py(
class $self(`dict;collections.OrderedDict;collections.UserDict`):
    def __missing__(self, k):
        return -1

    def __setitem__(self, k, v):
        super().__setitem__(k, v + 1)

    @classmethod
    def of(cls, items):
        return cls(enumerate(items)))py",
               R"py(
class $self(`list;collections.deque;collections.UserList`):
    def __getitem__(self, k):
        return super().__getitem__(k) * 2

    @classmethod
    def of(cls, items):
        return cls(items))py",
               R"py(
class $self(tuple):
    def __setitem__(self, k, v):
        self.last = v

    @classmethod
    def of(cls, items):
        return cls(items))py",
           }));
  StateKind state{.kind = "custom"};
  state.initials = {"$custom.of([3, 1, 2])"};
  state.writes = {"$it[`0;1`] = $int", "$it.tag = $str"};
  state.reads = {
      "@x = $x + `$it[0];$it[1];len($it);sum($it)`",
      R"py(@r = `list($it);2 in $it;getattr($it, "tag", None);type($it).of([$int, 1]);
            $it == type($it).of([3, 1, 2]);bool($it)`)py",
  };
  state.offers = {{"new_number", "$it[0] = 6"}};
  return UseState(b, s, state);
}

const Registration kContainerSubclassConstruct({.weight = 4, .statement = WriteContainerSubclass});

}  // namespace
}  // namespace branchsmith::generators
