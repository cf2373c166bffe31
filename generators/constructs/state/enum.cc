// Enumerations as values, keys and conditions.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteEnum(Builder& b) {
  Snippet s(b);
  s.Define("kind", "Kind", R"py(
class $self(enum.`Enum;IntEnum;Flag`):
    LOW = 1
    HIGH = 2

    def apply(self, v):
        return v * self.value)py");
  StateKind state{.kind = "kind"};
  state.initials = {"$kind.`LOW;HIGH`"};
  state.reads = {
      "@x = `$it.apply($x);$x + $it.value;($x if $it is type($it).LOW else -$x)`",
      R"py(@r = `$it.name;type($it)(2);type($it)["LOW"] == $it;[v.value for v in type($it)];
            {$it: $int};$it in type($it);len(type($it));str($it)`)py",
  };
  state.offers = {{"new_number", "@it = type($it)(3 - $it.value)"}};
  return UseState(b, s, state);
}

const Registration kEnumConstruct({.weight = 3, .statement = WriteEnum});

}  // namespace
}  // namespace branchsmith::generators
