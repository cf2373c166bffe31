// A method, a property or a function is replaced by another.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {

const Registration kReboundMethodConstruct({.weight = 16, .next_call = TakeOffer});

}  // namespace branchsmith::generators
