// A `finally` block has to run once on every way out, a graph break included.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTryFinally(Builder& b) {
  return Snippet(b).Write(R"py(
try:
    $BRANCH
finally:
    $BRANCH)py");
}

const Registration kTryFinallyConstruct({.weight = 5, .statement = WriteTryFinally});

}  // namespace
}  // namespace branchsmith::generators
