// A method, a property or a function is replaced by another.
#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

const Registration kReboundMethodConstruct(
    {.name = "rebound_method", .family = "calls", .weight = 16, .next_call = TakeOffer});

}  // namespace
}  // namespace branchsmith::generators
