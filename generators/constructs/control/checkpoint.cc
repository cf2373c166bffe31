// Activation checkpointing, which is a higher-order operator to Dynamo.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCheckpoint(Builder& b) {
  Snippet s(b);
  s.Write(R"py(
def @_segment($x):
    $PURE$x
    return $x * 2)py");
  return s.Write(
      R"py(@x = checkpoint($_segment, $x, use_reentrant=False`;;, preserve_rng_state=False`))py");
}

const Registration kCheckpointConstruct({.weight = 5,
                                         .traits = kIsPure,
                                         .statement = WriteCheckpoint});

}  // namespace
}  // namespace branchsmith::generators
