// The entry point is an `nn.Module`, which holds some of the state.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpModuleEntry(Builder& b) {
  b.palette().homes.insert(b.palette().homes.end(), 4, Home::kAttribute);
  return true;
}

const Registration kModuleEntryConstruct({.weight = 22,
                                          .traits = kIsPredictable,
                                          .set_up = SetUpModuleEntry});

}  // namespace
}  // namespace branchsmith::generators
