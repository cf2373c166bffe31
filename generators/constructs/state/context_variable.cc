// A `ContextVar`, set for a while and read elsewhere.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteContextVariable(Builder& b) {
  Snippet s(b);
  s.Declare("level", Home::kGlobal, "contextvars.ContextVar(\"level\", default=2)");
  s.Offer("rebound_attribute", "$level.set(5)");
  if (b.rng().Percent(50)) return s.Write("@x = $x * $level.get(`;3`)");
  return s.Write(R"py(
@_token = $level.set($int)
try:
    $BRANCH
    @x = $x + $level.get()
finally:
    $level.reset($_token))py");
}

const Registration kContextVariableConstruct({.weight = 2, .statement = WriteContextVariable});

}  // namespace
}  // namespace branchsmith::generators
