// A `while`, whose test may read a tensor. A counter makes sure that it ends.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteWhileLoop(Builder& b) {
  Snippet s(b);
  s.Write("@_left = `2;3`");
  return s.WriteOneOf({
      R"py(
while $_left > 0`; and $test`:
    @_left = $_left - 1
    $LOOP)py",
      R"py(
while (@_left := $_left - 1) >= 0:
    $LOOP
else:
    $BRANCH)py",
      R"py(
while True:
    @_left = $_left - 1
    if $_left < 0:
        break
    $LOOP)py",
  });
}

const Registration kWhileLoopConstruct({.weight = 6, .statement = WriteWhileLoop});

}  // namespace
}  // namespace branchsmith::generators
