// Inputs with few distinct values, where `>` and `>=` differ.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpTies(Builder& b) {
  b.palette().flavours = {Flavour::kTies};
  return true;
}

const Registration kTiesConstruct({.weight = 12, .set_up = SetUpTies});

}  // namespace
}  // namespace branchsmith::generators
