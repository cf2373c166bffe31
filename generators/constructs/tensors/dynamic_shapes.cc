// Symbolic sizes from the first call on, or never.
#include "generators/snippet.h"

namespace branchsmith::generators {
namespace {

bool SetUpDynamicShapes(Builder& b) {
  b.program().options += Choose(b.rng(), ", dynamic=`True;True;True;False`");
  return true;
}

const Registration kDynamicShapesConstruct({.name = "dynamic_shapes",
                                            .family = "tensors",
                                            .weight = 7,
                                            .traits = kIsPredictable,
                                            .set_up = SetUpDynamicShapes});

}  // namespace
}  // namespace branchsmith::generators
