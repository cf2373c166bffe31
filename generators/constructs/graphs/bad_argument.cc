// A last operator whose arguments eager refuses. The compiled program must raise too.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpBadArgument(Builder& b) {
  b.palette().ends_in_error = true;
  return true;
}

const Registration kBadArgumentConstruct({.weight = 3, .set_up = SetUpBadArgument});

}  // namespace
}  // namespace branchsmith::generators
