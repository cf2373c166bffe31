// An attribute of an object, a module or a class gets another value.
#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

const Registration kReboundAttributeConstruct(
    {.name = "rebound_attribute", .family = "calls", .weight = 16, .next_call = TakeOffer});

}  // namespace
}  // namespace branchsmith::generators
