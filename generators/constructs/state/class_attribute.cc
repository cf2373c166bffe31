// State on a class, written through the class and read through a subclass or an instance.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteClassAttribute(Builder& b) {
  Snippet s(b);
  s.Define("base", "Settings", R"py(
class $self:
    gain = 2
    shared = []

    @classmethod
    def scaled(cls, v):
        return v * cls.gain)py");
  s.Define("derived", "Derived", R"py(
class $self($base):
    pass)py");
  s.Offer("rebound_attribute", "`$base;$derived`.gain = 5");
  s.Offer("rebound_method", "$base.scaled = classmethod(lambda cls, v: v - cls.gain)");
  if (b.rng().Percent(60))
    s.Write(
        "`$base.gain = $int;$derived.gain = 3;$base.shared[:] = [$int];setattr($base, \"gain\", "
        "4)`");
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      "@x = `$base;$derived;$derived()`.scaled($x)",
      R"py(@x = $x + `$base.gain;$derived.gain;$derived().gain;len($derived.shared);
            $base.__dict__["gain"]`)py",
      R"py(@r = (`"gain" in vars($derived);issubclass($derived, $base);
            $derived.__mro__[1].__name__;$derived.__bases__ == ($base,);
            hasattr($derived, "shared")`, $x + 1))py",
  });
}

const Registration kClassAttributeConstruct({.weight = 5, .statement = WriteClassAttribute});

}  // namespace
}  // namespace branchsmith::generators
