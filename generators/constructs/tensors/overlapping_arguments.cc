// Two arguments that are views of one storage, one of which is written.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOverlappingArguments(Builder& b) {
  Snippet s(b);
  if (b[s["x"]].home != Home::kArgument || b[s["x"]].type.shape.empty()) return false;
  b[s.Declare("part", Home::kArgument, "$x`;[1:];[:1];[..., ::2];.detach();.flatten();.clone()`")]
      .is_renewed = true;
  s.Offer("aliasing", "@part = $x`[:1];[-1:];.clone()`");
  s.Write("`$part;$x`.`add_(1);mul_(2)`");
  b.Observe(s["x"]);
  return s.Write("@r = $x.sum() + $part");
}

const Registration kOverlappingArgumentsConstruct({.weight = 5,
                                                   .traits = kWrites,
                                                   .statement = WriteOverlappingArguments});

}  // namespace
}  // namespace branchsmith::generators
