// Inputs that are transposed, strided, offset or channels-last.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpLayouts(Builder& b) {
  b.palette().odd_layout_percent = 60;
  return true;
}

const Registration kLayoutsConstruct({.weight = 18, .set_up = SetUpLayouts});

}  // namespace
}  // namespace branchsmith::generators
