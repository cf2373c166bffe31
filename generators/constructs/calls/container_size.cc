// A container gains or loses an item.
#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

const Registration kContainerSizeConstruct(
    {.name = "container_size", .family = "calls", .weight = 8, .next_call = TakeOffer});

}  // namespace
}  // namespace branchsmith::generators
