// A plain object: attributes set, deleted and read by every route.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteObject(Builder& b) {
  Snippet s(b);
  s.Define("box", "Box", R"py(
class $self:
    limit = 4

    def __init__(self, size):
        self.size = size
        self.other = None

    def grow(self, by=1):
        self.size = (self.size + by) % self.limit
        return self

    def apply(self, v):
        return v * self.size)py");
  s.Offer("rebound_method", "$box.apply = lambda self, v: v - self.size");
  s.Offer("rebound_attribute", "$box.limit = 3");
  StateKind state{.kind = "box"};
  state.initials = {"$box(`1;2;3`)"};
  state.writes = {
      "$it.size `=;+=` $int",
      "$it.grow(`;2;by=$int`)`;.grow()`",
      "$it.`other;extra` = `$x;$x + 1;$str;[$int];$it;type($it)(1)`",
      R"py(setattr($it, `"size";"limit"`, 3))py",
      R"py(`vars($it);$it.__dict__``["size"] = $int;.update(extra=$int);.setdefault("extra", 1);
            .pop("extra", None)`)py",
      R"py(delattr($it, "size"), setattr($it, "size", $int))py",
      "$it.apply = `torch.neg;lambda v: v + $int`",
  };
  state.reads = {
      R"py(@x = `$it.apply($x);type($it).apply($it, $x);$x + $it.size;$x * $it.limit;
            operator.methodcaller("apply", $x)($it)`)py",
      R"py(@r = `list(vars($it));hasattr($it, "extra");getattr($it, "extra", None);$it.other;
            $it.other is None;$it.__dict__.get("limit");"size" in $it.__dict__;
            $it.__class__.__name__;operator.attrgetter("size", "limit")($it)`)py",
      R"py(@r = `copy.copy($it);copy.deepcopy($it.size);weakref.ref($it)() is $it;
            $it == $it.other;id($it) == id($it.other);{$it: 1}[$it];$it.grow.__self__ is $it;
            $it.grow.__name__`)py",
  };
  state.offers = {
      {"rebound_attribute", "$it.`size = 5;limit = 2;extra = 1;other = 2`"},
      {"rebound_method", "$it.apply = torch.abs"},
      {"key_order", R"py($it.size = vars($it).pop("size"))py"},
  };
  return UseState(b, s, state);
}

const Registration kObjectConstruct({.weight = 10, .statement = WriteObject});

}  // namespace
}  // namespace branchsmith::generators
