// A container gains or loses an item.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

const Registration kContainerSizeConstruct({.weight = 8, .next_call = TakeOffer});

}  // namespace
}  // namespace branchsmith::generators
