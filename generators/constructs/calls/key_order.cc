// A container holds the same items in another order.
#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

const Registration kKeyOrderConstruct(
    {.name = "key_order", .family = "calls", .weight = 12, .next_call = TakeOffer});

}  // namespace
}  // namespace branchsmith::generators
