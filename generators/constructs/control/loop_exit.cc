// `break` and `continue`, also out of `with` and `try` blocks.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteLoopExit(Builder& b) {
  constexpr std::string_view kExit = R"py(
if `$test;$int % 2;$int > 0`:
    $BRANCH
    `break;continue`)py";
  if (b.InLoop()) return Snippet(b).Write(kExit);
  return Snippet(b).Write(R"py(
for @i in range(3):
    $LOOP
    if `$test;$i == 1;$i == $int`:
        `break;continue`
    $LOOP
else:
    $BRANCH)py");
}

const Registration kLoopExitConstruct({.weight = 6, .statement = WriteLoopExit});

}  // namespace
}  // namespace branchsmith::generators
