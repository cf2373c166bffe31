// An attribute of an object, a module or a class gets another value.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {

const Registration kReboundAttributeConstruct({.weight = 16, .next_call = TakeOffer});

}  // namespace branchsmith::generators
