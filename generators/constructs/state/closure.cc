// A nested function that reads and rebinds the cells of the one around it.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteClosure(Builder& b) {
  Snippet s(b);
  s.Write(R"py(
def @_inner():
    $CLOSURE)py");
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      "$_inner()",
      "$_inner()",
      "$_inner(), $_inner()",
      "(lambda fn: fn())($_inner)",
  });
}

const Registration kClosureConstruct({.weight = 9, .statement = WriteClosure});

}  // namespace
}  // namespace branchsmith::generators
