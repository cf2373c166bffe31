// Attributes that run code: properties, descriptors and `__getattr__`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteProperty(Builder& b) {
  Snippet s(b);
  s.Define("clamped", "Clamped", R"py(
class $self:
    def __get__(self, item, cls=None):
        return item.raw + 1

    def __set__(self, item, v):
        item.raw = min(v, 3))py");
  s.Define("gauge", "Gauge", R"py(
class $self:
    `level = $clamped();
    level = property(lambda self: self.raw * 2, lambda self, v: setattr(self, "raw", v % 3))`

    def __init__(self):
        self.raw = 1

    @`property;functools.cached_property`
    def double(self):
        return self.raw * 2

    def `__getattr__;__getattribute__`(self, name):
        return self.raw - 5 if name == "virtual" else object.__getattribute__(self, name)

    def __setattr__(self, name, v):
        super().__setattr__(name, `v;abs(v)`))py");
  s.Offer("rebound_method",
          "$gauge.`double;level` = property(lambda self: self.raw + 7, lambda self, v: None)");
  StateKind state{.kind = "gauge"};
  state.initials = {"$gauge()"};
  state.writes = {"$it.`level;raw` `=;+=;-=` $int"};
  state.reads = {
      "@x = $x * $it.`level;double;virtual;raw`",
      R"py(@r = `hasattr($it, "nothing");getattr($it, "virtual", 0);list(vars($it));
            getattr($it, "nothing", $int)`)py",
  };
  state.offers = {{"rebound_attribute", "$it.raw = 3"}};
  return UseState(b, s, state);
}

const Registration kPropertyConstruct({.weight = 6, .statement = WriteProperty});

}  // namespace
}  // namespace branchsmith::generators
