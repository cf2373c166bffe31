// Inputs with few distinct values, where `>` and `>=` part.
#include "generators/build/builder.h"

namespace branchsmith::generators {
namespace {

bool SetUpTies(Builder& b) {
  b.palette().flavours = {Flavour::kTies};
  return true;
}

const Registration kTiesConstruct(
    {.name = "ties", .family = "tensors", .weight = 12, .set_up = SetUpTies});

}  // namespace
}  // namespace branchsmith::generators
