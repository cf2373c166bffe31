// A container holds the same items in another order.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {

const Registration kKeyOrderConstruct({.weight = 12, .next_call = TakeOffer});

}  // namespace branchsmith::generators
