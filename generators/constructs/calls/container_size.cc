// A container gains or loses an item.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {

const Registration kContainerSizeConstruct({.weight = 8, .next_call = TakeOffer});

}  // namespace branchsmith::generators
