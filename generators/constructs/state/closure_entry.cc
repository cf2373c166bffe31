// The entry point closes over some of the state.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpClosureEntry(Builder& b) {
  b.palette().homes.insert(b.palette().homes.end(), 3, Home::kCell);
  return true;
}

const Registration kClosureEntryConstruct({.weight = 12,
                                           .traits = kIsPredictable,
                                           .set_up = SetUpClosureEntry});

}  // namespace
}  // namespace branchsmith::generators
