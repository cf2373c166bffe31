// `@torch.compile`, or `Module.compile`, rather than a call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpCompileStyle(Builder& b) {
  b.program().is_decorated = true;
  return true;
}

const Registration kCompileStyleConstruct({.weight = 35,
                                           .traits = kIsPredictable,
                                           .set_up = SetUpCompileStyle});

}  // namespace
}  // namespace branchsmith::generators
