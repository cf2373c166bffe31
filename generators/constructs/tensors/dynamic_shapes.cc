// `dynamic=True` or `dynamic=False`, and a further call with another number of rows.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool FinishDynamicShapes(Builder& b) {
  b.program().options += Choose(b.rng(), ", dynamic=`True;True;True;True;False`");
  b.program().calls.push_back({.rows = b.palette().rows % 4 + 2});
  return true;
}

const Registration kDynamicShapesConstruct({.weight = 7,
                                            .traits = kIsPredictable,
                                            .finish = FinishDynamicShapes});

}  // namespace
}  // namespace branchsmith::generators
