// `@torch.compile`, or `Module.compile`, rather than a call.
#include "generators/build/builder.h"

namespace branchsmith::generators {
namespace {

bool SetUpCompileStyle(Builder& b) {
  b.program().is_decorated = true;
  return true;
}

const Registration kCompileStyleConstruct({.name = "compile_style",
                                           .family = "control",
                                           .weight = 35,
                                           .traits = kIsPredictable,
                                           .set_up = SetUpCompileStyle});

}  // namespace
}  // namespace branchsmith::generators
